"""`{% say "Your work, {name}" name=name %}` writes a phrase in the annotator's language."""

import re

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.simple_tag(takes_context=True)
def say(context: template.Context, english: str, **values: object) -> SafeString:
    """Return the translation that `push` sent, or else the English. Both are shown as text."""
    phrases = (context.get("words") or {}).get("phrases", {})

    def fill_in(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        return str(value) if isinstance(value, int) else format_html("<bdi>{}</bdi>", value)

    # Django takes a literal in a template to be safe, and `escape` takes nothing on trust.
    return mark_safe(re.sub(r"\{(\w+)\}", fill_in, escape(phrases.get(english, english))))
