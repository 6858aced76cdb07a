"""Words a step's errors and notices for a Python caller: with arguments in place of flags."""

import inspect
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import ParamSpec, TypeVar

from qa_audit.model.errors import AuditError, command_line
from qa_audit.model.notices import REWORDINGS

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Parameters = Mapping[str, inspect.Parameter]

# The command line sets this, since its users need the flags.
KEEPS_FLAGS: ContextVar[bool] = ContextVar("keeps_flags", default=False)
# Any other flag has an argument of the same name.
_ARGUMENT_OF_FLAG = {
    "--all": "all_rows",
    "--annotator": "annotators",
    "--check": "checks",
    "--dataset": "datasets",
    "--format": "formats",
    "--from": "from_file",
    "--map": "label_map",
    "--model": "models",
    "--new-link": "new_links",
    "--pass": "pass_mark",
    "--script": "scripts",
    "--task": "tasks",
}
# A whole command stays as it is. A word after a flag is its value if it is no ordinary word, or
# if it ends the clause.
_FLAG = re.compile(
    r"`[^`]*`|(?<![^\s(])(?P<flag>--[a-z]+(?:-[a-z]+)*)(?![\w-])"
    r"(?: (?P<value>(?!once|too|kept)[a-z]+(?=[.,](?:\s|$)|$)"
    r"|'[^']*'|[a-z]*[A-Z\d_][\w=/-]*|[a-z]+[-=/][\w=/-]+))?"
)


def python_api(step: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a public function name its own arguments in its messages."""
    parameters = inspect.signature(step).parameters

    @wraps(step)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if KEEPS_FLAGS.get():
            return step(*arguments, **keywords)
        with reworded(partial(_with_arguments, parameters), partial(_as_keywords, parameters)):
            return step(*arguments, **keywords)

    return call


@contextmanager
def reworded(
    reword: Callable[[str], str], write_arguments: Callable[[Sequence[str]], str] = command_line
) -> Iterator[None]:
    """Pass the text of each notice, and of an error, through `reword`."""
    token = REWORDINGS.set((reword, *REWORDINGS.get()))
    try:
        yield
    except AuditError as error:
        error.cause = reword(error.cause)
        error.place = error.place and reword(error.place)
        error.fix = error.fix and reword(error.fix)
        error.args = (error._message(write_arguments),)
        raise
    finally:
        REWORDINGS.reset(token)


def _with_arguments(parameters: Parameters, text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        name, switch = _argument_of(parameters, match["flag"] or "")
        if name is None:
            return match[0]
        value = match["value"]
        if switch is not None:
            return f"`{name}={switch}`" + (f" {value}" if value else "")
        return f"`{name}={_literal(name, shlex.split(value))}`" if value else f"`{name}`"

    return _FLAG.sub(replace, text)


def _as_keywords(parameters: Parameters, arguments: Sequence[str]) -> str:
    """Write the flags that settle an ambiguous input as keyword arguments."""
    keywords = {}
    values: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        flag, has_value, value = word.partition("=")
        name, switch = _argument_of(parameters, flag)
        if name is None:
            return " ".join(arguments)
        if switch is None:
            value = value if has_value else next(words, "")
            is_list = name in ("labels", "raters")
            values.setdefault(name, []).extend(value.split(",") if is_list else [value])
        keywords[name] = _literal(name, values[name]) if switch is None else str(switch)
    return ", ".join(f"{name}={value}" for name, value in keywords.items())


def _argument_of(parameters: Parameters, flag: str) -> tuple[str | None, bool | None]:
    """Return a flag's argument, if the function has one, and its value if the flag is a switch."""
    is_negative = flag.removeprefix("--").startswith("no-")
    plain_name = flag.removeprefix("--").removeprefix("no-").replace("-", "_")
    name = plain_name if plain_name in parameters else _ARGUMENT_OF_FLAG.get(flag)
    if name is None or name not in parameters:
        return None, None
    is_switch = parameters[name].annotation in (bool, bool | None)
    return name, not is_negative if is_switch else None


def _literal(name: str, values: Sequence[str]) -> str:
    if name == "label_map":
        return repr(dict(value.rpartition("=")[::2] for value in values))
    if len(values) > 1 or name in ("labels", "raters"):
        return repr(list(values))
    is_number = values[0].isdigit() and name in ("n", "seed", "skip_rows", "population")
    return values[0] if is_number else repr(values[0])
