package dev.sidechat.context.search;

import dev.sidechat.session.Transcript;
import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The weighted terms to search for. */
public final class Query {
  private static final int MAX_TERMS = 256;

  /** One long text leaves room for the selection and the question before. */
  private static final int MAX_TERMS_OF_A_TEXT = 192;

  /** A longer text is taken for a paste, with the question before or after it. */
  private static final int MAX_QUESTION_BYTES = 400;

  private static final float WEIGHT_OF_A_PASTED_NAME = 0.5f;
  private static final float WEIGHT_OF_A_PASTED_WORD = 0.2f;

  /** Identifiers and error codes, as opposed to words, times and hashes. */
  private static final Pattern NAME =
      Pattern.compile("\\b(?:[A-Z]{1,8}-?\\d{3,8}|[A-Za-z]{1,40}(?:[A-Z]|_[a-z])\\w{2,40})\\b");

  private static final int MAX_CHECKED_WORDS = 12;
  private static final int MAX_CORRECTIONS = 3;
  private static final float WEIGHT_OF_A_CORRECTION = 0.7f;
  private static final int FILTER_MASK = 4095;

  /** The start of a word, or one character of a script without spaces. */
  private static final float WEIGHT_OF_A_PART = 0.3f;

  record Term(int id, String text, float weight) {}

  private final List<Term> terms = new ArrayList<>();

  /** The low bits of the terms' ids, which rule out most words of a session at once. */
  private final BitSet filter = new BitSet(FILTER_MASK + 1);

  /** The question's own words that could be mistyped, by their first term. */
  private final Map<Integer, String> typed = new LinkedHashMap<>();

  private int words;
  private int limit;
  private String previousWord = "";

  /** Adds the words of {@code text}. Add what matters most first, since room is limited. */
  public Query add(String text, float weight) {
    limit = Math.min(MAX_TERMS, terms.size() + MAX_TERMS_OF_A_TEXT);
    if (Utf8.fits(text, MAX_QUESTION_BYTES)) {
      addWords(text, weight);
    } else {
      addPaste(text.strip(), weight);
    }
    return this;
  }

  /** How many different words it has that say something. */
  public int words() {
    return words;
  }

  int size() {
    return terms.size();
  }

  /** The summed weight of the terms that a line holds. */
  public float weightIn(String line) {
    BitSet held = new BitSet();
    new Words(
            line,
            false,
            (text, start, end, offset) ->
                Arrays.stream(Terms.idsOf(text, start, end))
                    .map(this::indexOf)
                    .filter(index -> index >= 0)
                    .forEach(held::set))
        .readAll();
    return (float) held.stream().mapToDouble(index -> term(index).weight()).sum();
  }

  Term term(int index) {
    return terms.get(index);
  }

  /** The position of the term with this id, or -1. */
  int indexOf(int id) {
    int index = filter.get(id & FILTER_MASK) ? terms.size() - 1 : -1;
    while (index >= 0 && terms.get(index).id() != id) {
      index--;
    }
    return index;
  }

  /** Adds what the words that occur nowhere may have been meant as; false if there is nothing. */
  boolean correct(Occurrences[] found, Transcript transcript) {
    int before = terms.size();
    int tried = 0;
    for (Map.Entry<Integer, String> word : typed.entrySet()) {
      int term = indexOf(word.getKey());
      if (term >= 0 && found[term].size() == 0 && tried++ < MAX_CORRECTIONS) {
        String meant = Spelling.correct(word.getValue(), transcript);
        if (meant != null) {
          add(meant, WEIGHT_OF_A_CORRECTION);
        }
      }
    }
    return terms.size() > before;
  }

  private void addPaste(String text, float weight) {
    addWords(Utf8.tail(text.substring(text.lastIndexOf('\n') + 1), MAX_QUESTION_BYTES), weight);
    addWords(Utf8.head(text.lines().findFirst().orElse(""), MAX_QUESTION_BYTES), weight);
    for (Matcher name = NAME.matcher(text); terms.size() < limit && name.find(); ) {
      addWords(name.group(), weight * WEIGHT_OF_A_PASTED_NAME);
    }
    addWords(Utf8.tail(text, MAX_QUESTION_BYTES), weight * WEIGHT_OF_A_PASTED_WORD);
    addWords(text, weight * WEIGHT_OF_A_PASTED_WORD);
  }

  private void addWords(String text, float weight) {
    previousWord = "";
    Words reader =
        new Words(
            text, false, (all, start, end, offset) -> addWord(all.substring(start, end), weight));
    for (int at = 0; at < text.length() && terms.size() < limit; ) {
      at = reader.readRun(at);
    }
  }

  private void addWord(String word, float weight) {
    String first = previousWord;
    previousWord = "";
    if (English.isFiller(word)) {
      return;
    }
    boolean character = word.length() == 1 && Words.isUnspaced(word.charAt(0));
    int before = terms.size();
    List<String> own = Terms.of(word);
    for (String term : own) {
      addTerm(term, character || Terms.isStart(term) ? weight * WEIGHT_OF_A_PART : weight);
    }
    words += terms.size() > before && !character ? 1 : 0;
    for (String form : English.otherForms(word)) {
      addTerm(Terms.of(form).get(0), weight * English.WEIGHT_OF_OTHER_FORM);
    }
    if (weight == 1 && !own.isEmpty() && Terms.isAscii(word)) {
      for (String related : English.related(own.get(0))) {
        addTerm(related, English.WEIGHT_OF_RELATED);
      }
      // What is asked as "web socket" or "max retries" is often written as one word.
      if (!first.isEmpty()) {
        addTerm(first.toLowerCase(Locale.ROOT) + own.get(0), weight);
      }
      previousWord = word;
      if (word.length() >= Spelling.SHORTEST && typed.size() < MAX_CHECKED_WORDS) {
        typed.put(Terms.id(own.get(0)), word);
      }
    }
  }

  private void addTerm(String text, float weight) {
    int id = Terms.id(text);
    int known = indexOf(id);
    if (known < 0 && terms.size() < limit) {
      terms.add(new Term(id, text, weight));
      filter.set(id & FILTER_MASK);
    } else if (known >= 0 && terms.get(known).weight() < weight) {
      terms.set(known, new Term(id, text, weight));
    }
  }
}
