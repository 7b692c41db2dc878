"""What labs call their columns. Each pattern must match the whole of a heading's key."""

from orthonet.tables.item_columns import ITEM

ITEM_NUMBER = rf"({ITEM})(id|nr|no|num|number|code)?"

_RATER = (
    r"participant|subject|subj|sub|rater|judge|respondent|annotator|worker|ppt|pp|vp|vpn|pid|sid"
    r"|listener|informant|prolific(pid)?"
    r"|proband|teilnehmer|versuchsperson|sujet|sujeto|participante|участник|испытуемыи"
)
PARTICIPANT = rf"({_RATER})s?(id|nr|no|num|number|code|name)?"
# These may as well number the rows or the items, so their cells are checked.
PERHAPS_PARTICIPANT = r"id|no|nr|s|code|name|initials|(user|person)(id|name)?|(run|session)id"
ID = f"{PARTICIPANT}|{PERHAPS_PARTICIPANT}"
RATER_HEADING = rf"({_RATER}).+|\D*\d.*"

_RATING = r"rating|response|resp|judge?ment|bewertung|antwort|reponse|respuesta|оценка"
_AVERAGE = r"mean|average|avg|median|mittelwert|moyenne"
MEAN = rf"m|({_RATING}|score|item)?({_AVERAGE})({_RATING}|score)?"
TIME = (
    r"(mean|log|z)?rt(ms|s|z)?|.*(meanrt|(reaction|response)times?|latency)(ms|s)?|responsetime.+"
)
ERRORS = r".*incorr(ect)?|(is)?(err(ors?)?(rate)?|wrong)|.+error|fehler"
ACCURACY = rf".*corr(ect)?|.*acc(uracy)?|hits?|richtig|{ERRORS}"
CORRECT = rf"(?!({ERRORS})$)({ACCURACY})"
RATING = rf"({_RATING})s?"
PERHAPS_RATING = (
    rf"{MEAN}|(word)?liken?ess|acceptability|likert|slider|answer|(?!.*(time|type|correct|scale|id$))"
    rf"(.*(rating|resp|response|judge?ment)|(rating|response|score).*)(?<!sd)(?<!rt)"
)
RIGHT_ANSWER = r"corr(ect)?(key|ans(wer)?|resp(onse)?|button)"

# Columns that say which question was asked.
TASK = (
    r"(rating|judge?ment|response)(name|type)|(task|question)(name|type|id|nr|no|num|number)?"
    r"|q(type|id|nr|no|num)|measure|dimension"
    r"|attribute|scale|prompt|aufgabe|frage"
)
# Columns that describe a trial or a rater, and are never taken for ratings unasked.
DESIGN = (
    r"(trial|block|list|group|session|item|row|stimulus|condition|pair)"
    r"(id|n|nr|no|num|number|index)?|lexicality|(item|word|stim(ulus)?)?type|isword"
    r"|(trial|presentation)?order|index|version|unnamed\d+|x|age|gender|sex|handedness|education"
    r"|(native|first)?language|l1|native(speaker)?|consent|comments?|notes?|email.*|timestamp|date"
    r"|(start|end|completion)?time|duration.*|progress|finished|attention.*|catch\d*|practice"
    r"|cohort|counterbalanc.*|(bi|mono)lingual|dyslexi[ac]|nationality|ethnicity|excluded?"
)
MEASURE = (
    r"neighbou?r.*|(word)?length|len|n?(letters|syll(ables)?|phon(emes)?)|.*freq.*|count|zipf|n|obs|ortho?n"
    r"|old(20)?|ngram|bigram|p|(rating)?(sd|se|sem|stdev|std|var|min|max|n)(rating)?"
    r"|n(raters|ratings)"
)
SUMMARY = (
    r"(grand|group|overall|item|column)?(totals?|means?|averages?)"
    r"|avg|sum|summe|mittelwert|moyenne|median|sd|stdev"
)
