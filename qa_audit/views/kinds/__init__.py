"""The kinds of item.

To add a kind, name it in `ItemKind`, write a subclass of `Kind` in a new file of this package,
and add it to `REGISTRY`.
"""

from qa_audit.model.view import ViewSpec
from qa_audit.views.kinds.acceptability import Acceptability
from qa_audit.views.kinds.base import Kind
from qa_audit.views.kinds.conversation import Conversation
from qa_audit.views.kinds.generic import Generic
from qa_audit.views.kinds.multiple_choice import MultipleChoice
from qa_audit.views.kinds.pair import Pair
from qa_audit.views.kinds.question_answering import QuestionAnswering
from qa_audit.views.kinds.tokens import TaggedTokens

# A benchmark gets the first kind that recognises its columns. Generic accepts any, so it is last.
REGISTRY: tuple[Kind, ...] = (
    Conversation(),
    MultipleChoice(),
    TaggedTokens(),
    QuestionAnswering(),
    Pair(),
    Acceptability(),
    Generic(),
)
_KIND_BY_NAME = {kind.name: kind for kind in REGISTRY}


def kind_of(layout: ViewSpec) -> Kind:
    """Return the object for the kind of item that a view spec names."""
    return _KIND_BY_NAME[layout.kind]
