"""Finding the text that a benchmark was translated from, which --original names."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from qa_audit.audit.parallel.keys import BY_ROW, Version
from qa_audit.audit.sources import is_dataset, typed_recipe
from qa_audit.model.errors import InputError, Suggestion
from qa_audit.model.fields import as_text
from qa_audit.model.notices import note
from qa_audit.readers.files.text import format_suffix
from qa_audit.readers.tables.columns import plain_name
from qa_audit.workspace.config import Recipe

# What messages call the original.
ORIGINAL = "(the original)"


def with_original(recipe: Recipe, typed: str, root: Path) -> Recipe:
    """Return the recipe with an original: a source, or a language or configuration of its own."""
    recipe = replace(recipe, original=recipe.source, original_config=None, original_language=None)
    if "/" not in typed and not Path(typed).exists():
        if recipe.language_column:
            return replace(recipe, original_language=typed)
        if is_dataset(recipe, root):
            return replace(recipe, original_config=typed)
        raise InputError(
            "There is no such file, and the source has no configurations or column of languages.",
            place=f"--original {typed}",
            fix="Give the original's path. If it is a language in the source, name the column of "
            "languages with --language-column. If each language has a folder, name each folder.",
        )
    original = typed_recipe(typed, Recipe(), root)
    return replace(recipe, original=original.source, original_config=original.config)


def original_recipe(recipe: Recipe) -> Recipe:
    """Return how to read the original. A source of the same kind is read with the same flags."""
    if recipe.original_language:
        where = (f"{recipe.language_column}={recipe.original_language}",)
        return replace(recipe, where=where, stratify=None)
    if recipe.original == recipe.source:
        return replace(
            recipe, config=recipe.original_config, where=(), stratify=None, language_column=None
        )
    original = Recipe(
        source=recipe.original, config=recipe.original_config, parallel=recipe.parallel
    )
    if format_suffix(Path(recipe.original or "")) != format_suffix(Path(recipe.source or "")):
        return original
    return replace(
        original,
        split=recipe.split,
        sheet=recipe.sheet,
        delimiter=recipe.delimiter,
        header=recipe.header,
        skip_rows=recipe.skip_rows,
        item_per=recipe.item_per,
    )


def key_that_files_prove(versions: Sequence[Version]) -> str:
    """Return how to match items if --parallel was not given, or ask for it.

    Plain text has only its lines. Other files must all have a column `id` with the same values.
    """
    first_rows = [next(islice(version.source.rows(), 1), {}) for version in versions]
    if all(len(fields) == 1 for fields in first_rows):
        note("The items were matched with the original line by line.")
        return BY_ROW
    shared_columns = [name for name in first_rows[0] if all(name in row for row in first_rows)]
    id_columns = [name for name in shared_columns if plain_name(name).endswith(("id", "idx"))]
    if "id" in id_columns:
        id_sets = {
            frozenset(as_text(fields.get("id")) for fields in version.source.rows())
            for version in versions
        }
        if len(id_sets) == 1:
            note("The items were matched with the original by the column id.")
            return "id"
    suggestions = [
        Suggestion(f"If {name} is the same in every language", ["--parallel", name])
        for name in id_columns
    ]
    suggestions.append(Suggestion("If the items are in the same order", ["--parallel", BY_ROW]))
    raise InputError(
        "The files do not show which item of the original belongs to which translation.",
        fix="Say how they match with --parallel.",
        suggestions=suggestions,
    )
