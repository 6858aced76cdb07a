"""The names that columns of ratings files usually have. In a tuple, earlier names win."""

import re

from qa_audit.readers.tables.columns import plain_name

ITEM_NAMES = (
    "item_id",
    "item",
    "unit",
    "unit_id",
    "units",
    "task_id",
    "id",
    "row",
    "source_row",
    "subject",
    "task",
)
RATER_NAMES = (
    "rater",
    "rater_id",
    "annotator",
    "annotator_id",
    "coder",
    "worker",
    "worker_id",
    "judge",
    "participant",
    "user",
)
LABEL_NAMES = ("label", "verdict", "rating", "value", "score", "judgement", "judgment")
# The keys are the optional columns of `Ratings.table`.
DETAIL_NAMES = {
    "comment": ("comment", "comments"),
    "errors": ("error_types", "error_type", "errors"),
    "guidelines": ("guidelines_version",),
    "at": (
        "updated_at",
        "submitted_at",
        "completed_at",
        "created_at",
        "timestamp",
        "submit_time",
        "submittime",
        "enddate",
        "datetime",
    ),
}

_RATER_WORD = re.compile(r"rater|annotator|coder|judge|obs|worker|reviewer", re.IGNORECASE)
_RATER_TITLE = re.compile(
    r"(rater|annotator|coder|judge|observer|participant|worker)s?[\W_]*\w{0,3}", re.IGNORECASE
)
_PERSON = (
    r"rater|annotator|coder|worker|turker|judge|participant|respondent|evaluator|assessor"
    r"|labell?er|grader"
)
_NAMES_RATER = re.compile(
    rf"_?((anon|anonymi[sz]ed|hashed|mturk|assignment:)_?)?({_PERSON})_?(id|name|email|code|no|nr|number)?"
    r"|(reviewer|observer|expert|anon|prolific)_?p?id"
)
_MAY_NAME_RATER = re.compile(
    r"(your_|full_|user_?)?name|user_?id|e_?mail(_address)?|who|person|reviewer|observer|expert"
    r"|student|initials|what_is_your_name\??"
)
_RATER_MARK = re.compile(
    r"[a-z]|([arcejhuw]|ann|annot|annotation|label|rating|score|verdict|vote|judge?ment|expert"
    r"|human|person|user|evaluator|assessor|labell?er|grader|turker|reader)[\W_]*\d+"
    r"|(ann|expert|human|evaluator|assessor|labell?er|grader|reader)[\W_]+[a-z]",
    re.IGNORECASE,
)
_ID = re.compile(r"(?i:(^|[\W_])(u|q|gu|uu)?id)([\W_]*#)?$|[a-z#]I[Dd]$|^HITId$")
_QUESTION = re.compile(
    r"(q|qid|s|question|item|sent|sentence|text|pair|stim|stimulus|trial|word|task|example|sample|image|clip)"
    r"([\W_]*\d.*)?|.*\?.*|.* \[.*\]|(\S+\s+){4}.*|.+ \w\w+[.!]",
    re.IGNORECASE | re.DOTALL,
)
_CRITERION = re.compile(
    r"fluen(t|cy)|adequa|accura|clarity|coheren|consisten|relevan|grammar|grammatical|natural"
    r"|quality|informative|readab|correctness|faithful|helpful|overall|factual|complete"
    r"|criteri|toxic|offensiv|acceptab|plausib|simplicity|complexity|verbosity|creativ|engag|empath"
    r"|\w{4}ness\b",
    re.IGNORECASE,
)
_COMMENT = re.compile(
    r"(^|[\W_\d])([ck]omm?ent\w*|notes?|remarks?|feedback|reasons?|explanations?)($|[\W_\d])",
    re.IGNORECASE,
)
_COUNT = re.compile(r"(n|num|count|votes|freq)(_.+|\d+)|.+_(n|count|votes|freq)")
_BESIDE_COUNTS = re.compile(
    r"total|sum|count|votes|(n|num|number_of|total)_?(rater|annotator|rating|vote|judge?ment)s"
    r"|class|label|(gold|majority|consensus|final)(_(label|class|vote))?"
)
# What was rated, if one id stands for the outputs of several systems or for several questions.
_PART_OF_ITEM = re.compile(
    r"(sys|system|model|engine|method|condition|variant|criterion|aspect|dimension|question"
    r"|text|sentence|output|translation|hypothesis|summary|language|lang|locale)(_?(id|name|code))?"
)
_NUMBERED = re.compile(r"(?P<stem>\D+?)[\s_.#-]*\d+")
_ABOUT_RATINGS = re.compile(
    r"(^|[\W_])(gold|consensus|majority|final|adjudicat\w*|truth|total|sum|mean|average|median"
    r"|comments?|notes?|remarks?|seconds|time|agree\w*|avg|min|max|sd|std)($|[\W_])",
    re.IGNORECASE,
)
_ABOUT_ITEMS = re.compile(
    r"label|answer|target|correct|class|no|nr|num|number|index|idx|#|batch|round|fold|group|set|split"
    r"|order|level|difficulty|confidence|domain|category|topic|type|source|lang(uage)?|dialect|year"
)


def mentions_rater(name: str) -> bool:
    """Return whether a name contains a word for a rater, as `first_annotator_label` does."""
    return bool(_RATER_WORD.search(name))


def is_rater_title(name: str) -> bool:
    """Return whether a name is only a word for a rater with a short mark, such as `Coder B`."""
    return bool(_RATER_TITLE.fullmatch(name))


def names_rater(name: str) -> bool:
    """Return whether a column says who rated each row, as `WorkerId` does."""
    return bool(_NAMES_RATER.fullmatch(plain_name(name)))


def may_name_rater(name: str) -> bool:
    """Return whether a column names a person, who may be the rater or a text's author."""
    return bool(_MAY_NAME_RATER.fullmatch(plain_name(name)))


def is_rater_mark(name: str) -> bool:
    """Return whether a name is one of the usual short ones for a rater: `B`, `R2`, `label_2`."""
    return bool(_RATER_MARK.fullmatch(name))


def is_id_name(name: str) -> bool:
    return bool(_ID.search(name)) or plain_name(name) in ITEM_NAMES


def names_question(name: str) -> bool:
    """Return whether a name is that of a question or an item, such as `Q1` or a whole sentence."""
    return bool(_QUESTION.fullmatch(name))


def names_criterion(name: str) -> bool:
    return bool(_CRITERION.search(name))


def names_comment(name: str) -> bool:
    return bool(_COMMENT.search(name))


def names_count(name: str) -> bool:
    """Return whether a name says that its column counts raters, as `n_good` does."""
    return bool(_COUNT.fullmatch(plain_name(name)))


def sums_up_counts(name: str) -> bool:
    """Return whether a column beside the counts of labels holds their total or the winner."""
    return bool(_BESIDE_COUNTS.fullmatch(plain_name(name)))


def names_part_of_item(name: str) -> bool:
    """Return whether a column, such as `system`, may divide one id into several items."""
    return bool(_PART_OF_ITEM.fullmatch(plain_name(name)))


def describes_ratings(name: str) -> bool:
    """Return whether a column sums up the ratings or comments on them, as `consensus` does."""
    return bool(_ABOUT_RATINGS.search(name))


def describes_items(name: str) -> bool:
    """Return whether a column probably came with the benchmark, as `difficulty` does."""
    return bool(_ABOUT_ITEMS.fullmatch(plain_name(name)))


def numbered_stem(name: str) -> str | None:
    """Return `rater` for `Rater 2`, and None for a name that does not end in a number."""
    match = _NUMBERED.fullmatch(name)
    # `column 2` is what we call a column that has no name.
    if match is None or match["stem"] == "column":
        return None
    return match["stem"].casefold()
