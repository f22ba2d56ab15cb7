package dev.sidechat.context.search;

import dev.sidechat.text.Utf8;
import java.util.ArrayList;
import java.util.List;

/** The weighted terms to search for. */
public final class Query {
  /** As many as a {@link Scan} can look for at once. */
  static final int MAX_TERMS = Long.SIZE;

  /** Of a pasted log, the start and the end say most about what is being asked. */
  private static final int MAX_TEXT_BYTES = 2048;

  /** The start of a word, or one character of a script without spaces. */
  private static final float WEIGHT_OF_A_PART = 0.3f;

  record Term(int id, String text, float weight) {}

  private final List<Term> terms = new ArrayList<>();
  private int words;

  /** Adds the words of {@code text}. Add what matters most first, since room is limited. */
  public Query add(String text, float weight) {
    String ends =
        Utf8.fits(text, MAX_TEXT_BYTES)
            ? text
            : Utf8.tail(text, MAX_TEXT_BYTES / 8) + "\n" + Utf8.head(text, MAX_TEXT_BYTES);
    new Words(ends, false, (all, start, end, offset) -> addWord(all.substring(start, end), weight))
        .readAll();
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
    Query held = new Query().add(line, 1);
    float weight = 0;
    for (Term term : terms) {
      weight += held.indexOf(term.id()) < 0 ? 0 : term.weight();
    }
    return weight;
  }

  Term term(int index) {
    return terms.get(index);
  }

  /** The position of the term with this id, or -1. */
  int indexOf(int id) {
    int index = terms.size() - 1;
    while (index >= 0 && terms.get(index).id() != id) {
      index--;
    }
    return index;
  }

  private void addWord(String word, float weight) {
    if (English.isFiller(word)) {
      return;
    }
    boolean character = word.length() == 1 && Words.isUnspaced(word.charAt(0));
    int before = terms.size();
    for (String term : Terms.of(word)) {
      addTerm(term, character || Terms.isStart(term) ? weight * WEIGHT_OF_A_PART : weight);
    }
    words += terms.size() > before && !character ? 1 : 0;
    for (String form : English.otherForms(word)) {
      addTerm(Terms.of(form).get(0), weight * English.WEIGHT_OF_OTHER_FORM);
    }
  }

  private void addTerm(String text, float weight) {
    int id = Terms.id(text);
    if (terms.size() < MAX_TERMS && indexOf(id) < 0) {
      terms.add(new Term(id, text, weight));
    }
  }
}
