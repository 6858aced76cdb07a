"""Which language a benchmark is in when it is sampled, and what a change of it means."""

from qa_audit.model.languages import same_language
from qa_audit.model.notices import warn
from qa_audit.workspace.config import Config, Recipe
from qa_audit.workspace.paths import Workspace
from qa_audit.workspace.projects import is_in_use


def languages_of_pilots(recipes: dict[str, Recipe], config: Config) -> dict[str, str]:
    """Return the language of each new benchmark from whose rows a pilot was drawn."""
    languages = {
        (stored.recipe.source, stored.recipe.config, stored.recipe.where): stored.language
        for stored in config.benchmarks.values()
        if stored.pilot
    }
    return {
        name: language
        for name, recipe in recipes.items()
        if name not in config.benchmarks
        and (language := languages.get((recipe.source, recipe.config, recipe.where)))
    }


def warn_of_changed_languages(
    workspace: Workspace | None, config: Config, languages: dict[str, str]
) -> None:
    for name, language in languages.items():
        earlier = config.benchmarks[name].language if name in config.benchmarks else None
        if (
            workspace
            and earlier
            and not same_language(earlier, language)
            and is_in_use(workspace, name)
        ):
            warn(
                f"{name} was pushed or rated in {earlier}, and you now say that it is in "
                f"{language}. It has the same items, but will go to another team. To undo this, "
                f"give --language {earlier}."
            )
