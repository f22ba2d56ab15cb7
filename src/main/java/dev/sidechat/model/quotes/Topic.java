package dev.sidechat.model.quotes;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The questions that a session's status answers better than a search would. */
enum Topic {
  TESTS("pass(?:es|ed|ing)? green", "tests? suite build ci many"),
  ERROR(
      "err errors? fail(?:s|ed|ing|ures?)? wrong broke broken crash(?:ed)? exceptions? problems?"
          + " issues? traceback trace stacktrace",
      "go went tests? build message thing hit got get see saw occurr?ed stack caused? means? fixed"),
  FILES(
      "files? edit(?:s|ed|ing)? chang(?:e|es|ed|ing) modif(?:y|ied|ying) touch(?:ed|ing)? diff",
      "work(?:ed|ing)? open writ(?:e|ten|ing) wrote made make updated? code"),
  PLAN(
      "plans? to-?dos? left remain(?:s|ing)? next steps? needs? along",
      "tasks? items? comes? done work doing many"),
  TASK(
      "task goal objective (?:first|original(?:ly)?|initial(?:ly)?) start(?:ed)?",
      "main ask(?:ed)? request(?:ed)? message prompt question thing say said"),
  REQUEST("ask(?:ed)? request(?:ed)? prompt told i my", "message thing say said"),
  REPLY("say said answer(?:ed)? reply", "message thing"),
  COMMAND("command output", "run ran execute[ds]? print(?:ed)? result return(?:ed)? shell bash"),
  SUMMARY(
      "summar(?:y|ise|ize) recap overview catch happened tldr tl dr session",
      "up today short brief quick done"),
  ACTIVITY(
      "doing happening going status state progress stuck busy idle running working waiting done"
          + " finish(?:ed)? where up sub-?agents? helpers? pending long(?:er)? slow hung hanging"
          + " frozen alive blocked stop(?:ped)? updates? news eta trying last latest newest would"
          + " approv(?:e|al|ing) input",
      "taking things? stand command tool calls? yet message reply answer say said change run safe"
          + " should permission needs?");

  /**
   * Words that leave a question general. Any other word names a subject, and calls for a search.
   */
  private static final String NEUTRAL =
      "a about agent all already an and any anything are as at be been being can claude codex"
          + " conversation could current(?:ly)? d did do does ever everything far for give had has have"
          + " he here how i in is it its just last lately latest list ll m me moment most much my newest now"
          + " of on or our please re recent(?:ly)? right s session she show so still tell that the there"
          + " they this to us ve was we were what whats when which why will with you your"
          + " actually atm else exactly explain hello hey hi ok okay remind thanks wat";

  private static final int MAX_WORDS = 16;

  private final Pattern cue;
  private final Pattern allowed;

  Topic(String cues, String related) {
    this.cue = Pattern.compile(cues.replace(' ', '|'));
    this.allowed = Pattern.compile((cues + " " + related + " " + NEUTRAL).replace(' ', '|'));
  }

  /**
   * The topics that a question asks about and nothing else, as in "what failed, and what's next?".
   */
  static List<Topic> allOf(String question) {
    List<Topic> topics = new ArrayList<>();
    for (String clause : question.split("(?i)[?,;.!](?:\\s|$)|\\sand\\s", MAX_WORDS)) {
      List<String> words = words(clause);
      Optional<Topic> topic = Stream.of(values()).filter(each -> each.isAllOf(words)).findFirst();
      if (topic.isPresent() && !topics.contains(topic.get())) {
        topics.add(topic.get());
      } else if (topic.isEmpty() && !words.stream().allMatch(ACTIVITY::allows)) {
        return List.of();
      }
    }
    return topics;
  }

  /** Whether the question touches on it, whatever else it is about. */
  boolean isMentionedIn(String question) {
    return isCued(words(question));
  }

  private boolean isAllOf(List<String> words) {
    return words.size() <= MAX_WORDS && isCued(words) && words.stream().allMatch(this::allows);
  }

  private boolean isCued(List<String> words) {
    return words.stream().anyMatch(word -> cue.matcher(word).matches());
  }

  private boolean allows(String word) {
    return allowed.matcher(word).matches();
  }

  private static List<String> words(String text) {
    return Stream.of(text.toLowerCase(Locale.ROOT).split("[^\\p{L}\\p{N}-]+"))
        .filter(word -> !word.isEmpty())
        .toList();
  }
}
