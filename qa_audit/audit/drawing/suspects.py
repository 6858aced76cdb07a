"""The design of a sample that favours suspects: its ranking, and the items that it must keep."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from qa_audit.audit.sources import Identity
from qa_audit.model.errors import InputError, listing
from qa_audit.model.items import Sample
from qa_audit.model.notices import note
from qa_audit.model.suspects import STRATA, STRATUM_TITLES, Ranking, Signal
from qa_audit.sampling.suspects import cut_ranking, suspects_draw, thin_strata
from qa_audit.workspace.config import Recipe
from qa_audit.workspace.paths import CONFIG, Workspace
from qa_audit.workspace.samples import read_ranking
from qa_audit.workspace.storage import RESTORE

# Returns the rows that could be drawn, and how suspect each is.
ReadSignal = Callable[[], tuple[Sequence[int], Signal]]


@dataclass(frozen=True)
class SuspectsDesign:
    ranking: Ranking
    allocation: tuple[float, ...]
    seed: int
    # The rows that people are already labelling, in the order drawn.
    kept_rows: tuple[int, ...]

    def strata_of(self, rows: Sequence[int]) -> list[str]:
        stratum_by_row = self.ranking.stratum_by_row()
        return [stratum_by_row.get(row, STRATA[-1]) for row in rows]

    def choose_positions(
        self, rows: Sequence[int], strata: Sequence[str], size: int, skipped: Collection[int]
    ) -> list[int]:
        wanted = set(self.kept_rows)
        position_by_row = {row: position for position, row in enumerate(rows) if row in wanted}
        kept = [position_by_row[row] for row in self.kept_rows if row in position_by_row]
        kept = [position for position in kept if position not in skipped]
        return suspects_draw(strata, size, self.seed, self.allocation, skipped=skipped, kept=kept)

    def check_every_stratum_is_drawn(
        self, name: str, strata: Sequence[str], drawn_strata: Sequence[str]
    ) -> None:
        if thin := thin_strata(strata, drawn_strata):
            raise InputError(
                "The results would not describe the whole benchmark, since these parts of the "
                f"ranking get fewer than two items: {listing(STRATUM_TITLES[s] for s in thin)}.",
                place=name,
                fix=f"Give a larger --n, or change `allocation` in {CONFIG}.",
            )


def choose_ranking(
    workspace: Workspace | None,
    in_use: Sample | None,
    recipe: Recipe,
    identity: Identity,
    seed: int,
    read_signal: ReadSignal,
) -> Ranking:
    """Return the stored ranking of a sample that is in use, or else rank the rows.

    Items that were drawn under one ranking have no known weight under another.
    """
    if not (workspace and in_use and in_use.manifest.signal):
        rows, signal = read_signal()
        scores = {suspect.row: suspect.score for suspect in signal.suspects}
        top, following = cut_ranking(rows, scores, seed)
        return Ranking(
            signal=signal.description,
            results=list(recipe.suspects),
            source=identity,
            where=list(recipe.where),
            top=top,
            next=following,
            columns=list(signal.columns),
        )
    name = in_use.manifest.name
    stored = read_ranking(workspace, name)
    if stored is None:
        raise InputError(
            "The ranking that this sample was drawn by is missing.",
            place=workspace.samples(name),
            fix=RESTORE,
        )
    if (stored.results, stored.source, stored.where) != (
        list(recipe.suspects),
        identity,
        list(recipe.where),
    ):
        raise InputError(
            "This benchmark has been pushed or rated, so its source, its --where and its "
            f"--suspects ({listing(stored.results)}) cannot change. Its weights depend on them.",
            place=name,
            fix="To keep both samples, give the new one another --name.",
        )
    note(f"{name} has been pushed or rated, so it keeps the ranking that it was drawn by.")
    return stored


def rows_to_keep(in_use: Sample | None, recipe: Recipe, seed: int) -> tuple[int, ...]:
    """Return the rows of a sample in use, if they are a random sample within each stratum.

    That holds for a plain random sample too, so such a sample can be topped up with suspects.
    """
    if in_use is None:
        return ()
    manifest = in_use.manifest
    if manifest.stratify or manifest.seed != seed or manifest.where != list(recipe.where):
        return ()
    return tuple(item.row for item in in_use.items)
