package dev.sidechat.context.search;

import dev.sidechat.text.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.el.GreekLowerCaseFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.miscellaneous.WordDelimiterGraphFilter;
import org.apache.lucene.analysis.ru.RussianLightStemFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.jspecify.annotations.Nullable;

/**
 * Turns a word into search terms with Lucene's analysers: identifiers split, case and accents
 * folded, endings removed. A term is known by a hash of its text, its id.
 *
 * <p>Analysis costs far more than finding the word, and words repeat, so results are cached. All
 * threads share the cache without locks: its entries are immutable, and a lost one is made again.
 */
final class Terms {
  private static final int CACHE_BITS = 16;
  private static final int SHORT_HASH = 7;
  private static final int SHORTEST_UUID_PART = 4;
  private static final int LONGEST_UUID_PART = 12;
  private static final int START_LENGTH = 5;
  private static final char ANY_ENDING = '*';
  private static final @Nullable Cached[] CACHE = new Cached[1 << CACHE_BITS];
  private static final Analyzer ANALYZER = new WordAnalyzer();

  private static final class Cached {
    final long word;
    final int[] ids;

    Cached(long word, int[] ids) {
      this.word = word;
      this.ids = ids;
    }
  }

  private static final class WordAnalyzer extends Analyzer {
    @Override
    protected TokenStreamComponents createComponents(String field) {
      Tokenizer word = new KeywordTokenizer();
      TokenStream terms =
          new WordDelimiterGraphFilter(
              word,
              WordDelimiterGraphFilter.PRESERVE_ORIGINAL
                  | WordDelimiterGraphFilter.GENERATE_WORD_PARTS
                  | WordDelimiterGraphFilter.GENERATE_NUMBER_PARTS
                  | WordDelimiterGraphFilter.SPLIT_ON_CASE_CHANGE
                  | WordDelimiterGraphFilter.SPLIT_ON_NUMERICS,
              null);
      // The Greek filter lowers the case of every script, and drops Greek accents besides.
      terms = new ASCIIFoldingFilter(new GreekLowerCaseFilter(terms));
      return new TokenStreamComponents(
          word, new RussianLightStemFilter(new PorterStemFilter(terms)));
    }
  }

  private Terms() {}

  /** The ids of the terms of the word from {@code start} to {@code end}. Not to be changed. */
  static int[] idsOf(String text, int start, int end) {
    long word = hash(text, start, end);
    int slot = (int) (word >>> (Long.SIZE - CACHE_BITS));
    Cached cached = CACHE[slot];
    if (cached == null || cached.word != word) {
      List<String> terms = of(text.substring(start, end));
      int[] ids = new int[terms.size()];
      for (int i = 0; i < ids.length; i++) {
        ids[i] = id(terms.get(i));
      }
      cached = new Cached(word, ids);
      CACHE[slot] = cached;
    }
    return cached.ids;
  }

  static int id(String term) {
    return (int) (hash(term, 0, term.length()) >>> Integer.SIZE);
  }

  static List<String> of(String word) {
    if (isHash(word)) {
      String whole = word.toLowerCase(Locale.ROOT);
      return whole.length() > LONGEST_UUID_PART
          ? List.of(whole, whole.substring(0, SHORT_HASH))
          : List.of(whole);
    }
    String composed = isAscii(word) ? word : Normalizer.normalize(word, Normalizer.Form.NFKC);
    List<String> terms = new ArrayList<>(2);
    try (TokenStream stream = ANALYZER.tokenStream("", composed)) {
      CharTermAttribute term = stream.getAttribute(CharTermAttribute.class);
      stream.reset();
      while (stream.incrementToken()) {
        if (term.length() > 0) {
          terms.add(term.toString());
        }
      }
      stream.end();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return withStarts(terms);
  }

  /** Whether the term stands for all that start alike. */
  static boolean isStart(String term) {
    return term.charAt(term.length() - 1) == ANY_ENDING;
  }

  /** They match what the stemmer cannot: other languages, short forms and late typing errors. */
  private static List<String> withStarts(List<String> terms) {
    for (int i = terms.size() - 1; i >= 0; i--) {
      String term = terms.get(i);
      if (term.length() >= START_LENGTH && Character.isLetter(term.charAt(0))) {
        String start = term.substring(0, START_LENGTH) + ANY_ENDING;
        if (!terms.contains(start)) {
          terms.add(start);
        }
      }
    }
    return terms;
  }

  /**
   * What every ASCII word with this term contains, in some letter case. The stemmer only cuts
   * endings, except that it may leave an e, i or l where the word had none.
   */
  static String trace(String term) {
    if (isStart(term)) {
      return trace(term.substring(0, START_LENGTH));
    }
    boolean mayBeAdded = term.length() > 1 && "eil".indexOf(term.charAt(term.length() - 1)) >= 0;
    return mayBeAdded ? term.substring(0, term.length() - 1) : term;
  }

  static boolean isAscii(String word) {
    return Utf8.length(word) == word.length();
  }

  /** Hexadecimal ids have no parts worth finding, though a commit is known by its start. */
  private static boolean isHash(String word) {
    boolean digit = false;
    boolean letter = false;
    for (int i = 0; i < word.length(); i++) {
      char c = word.charAt(i);
      if (!HexFormat.isHexDigit(c)) {
        return false;
      }
      digit |= c <= '9';
      letter |= c > '9';
    }
    return digit && letter && word.length() >= SHORTEST_UUID_PART;
  }

  /** FNV-1a, with a last multiplication that spreads it to the high bits. */
  private static long hash(String text, int start, int end) {
    long hash = 0xcbf29ce484222325L;
    for (int i = start; i < end; i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return (hash ^ (hash >>> 29)) * 0x9e3779b97f4a7c15L;
  }
}
