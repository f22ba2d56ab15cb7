package dev.sidechat.context.search;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What a stemmer does not know about English. Other languages rely on how rare a word is. */
final class English {
  static final float WEIGHT_OF_OTHER_FORM = 0.7f;
  static final float WEIGHT_OF_RELATED = 0.35f;

  /** Words that shape a question without naming its subject. */
  private static final Set<String> FILLERS =
      Set.of(
          """
          a about again all also am an and any anything are as at be been being both but by can \
          could d did didn do does doesn doing don done each else ever far for from had happened \
          happening has have having he her here hers him his how i if in into is isn it its just \
          kind kinds ll m many me mention mentioned much my now of on or our please re recap s \
          said say she should so some something still such summarise summarize t tell than that \
          the their them then there these they this those to today us ve very was wasn we were \
          what when where whether which while who whom whose why will with would yet you your\
          """
              .split(" "));

  private static final String IRREGULAR =
      """
      become became,begin began begun,break broke broken,bring brought,build built,buy bought,\
      catch caught,child children,choose chose chosen,come came,draw drew drawn,drive drove driven,\
      eat ate eaten,fall fell fallen,feel felt,find found,fly flew flown,forget forgot forgotten,\
      freeze froze frozen,get got gotten,give gave given,go went gone,grow grew grown,hang hung,\
      hear heard,hide hid hidden,hold held,index indices,keep kept,know knew known,lead led,\
      learn learnt,leave left,lose lost,make made,mean meant,meet met,pay paid,person people,\
      rebuild rebuilt,rewrite rewrote rewritten,ride rode ridden,run ran,see saw seen,sell sold,\
      send sent,show shown,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,\
      stand stood,steal stole stolen,stick stuck,swim swam,take took taken,teach taught,\
      think thought,throw threw thrown,understand understood,wake woke,wear wore worn,win won,\
      write wrote written\
      """;

  private static final String SHORT_FORMS =
      """
      app application,arg argument,auth authentication,cert certificate,db database,\
      deps dependencies,dir directory folder,docs documentation,env environment,js javascript,\
      k8s kubernetes,lib library,max maximum,min minimum,perf performance,prod production,\
      repo repository,spec specification,var variable\
      """;

  /**
   * What programmers ask about, and after the colon how a session may put it instead. All are
   * stems.
   */
  private static final String RELATED =
"""
remov delet: remov delet drop rm,pick choos decid decis: chose decid pick went,\
databas db: postgr postgresql mysql sqlite mongodb,refus: econnrefus,timeout: etimedout deadlin,\
permiss: eacc eperm forbidden,memori: oom heap,crash: panic segfault fatal,\
upgrad bump: upgrad bump,disabl: disabl off skip,port url address: localhost listen,\
rule constraint: never must,\
limit cap: limit cap maximum,revert undo: revert rollback,deploi: releas rollout,\
renam: move,deadlin: due,cost price: cost price\
""";

  private static final Map<String, List<String>> FORMS = new HashMap<>();
  private static final Map<String, List<String>> RELATIVES = new HashMap<>();

  static {
    for (String family : (IRREGULAR + "," + SHORT_FORMS).split(",")) {
      List<String> forms = List.of(family.split(" "));
      for (String form : forms) {
        FORMS.put(form, forms);
      }
    }
    for (String family : RELATED.split(",")) {
      String[] sides = family.split(": ", 2);
      for (String stem : List.of(sides[0].split(" "))) {
        RELATIVES.put(stem, List.of(sides[1].split(" ")));
      }
    }
  }

  private English() {}

  static boolean isFiller(String word) {
    return FILLERS.contains(word.toLowerCase(Locale.ROOT));
  }

  /** The stems of words that may stand for the one with this stem. */
  static List<String> related(String stem) {
    return RELATIVES.getOrDefault(stem, List.of());
  }

  /** "What did we choose?" is answered by "I chose", and "which database?" by "the db". */
  static List<String> otherForms(String word) {
    return FORMS.getOrDefault(word.toLowerCase(Locale.ROOT), List.of());
  }
}
