"""Measure the automatic checks against the labels that people gave to the same items."""

from collections.abc import Collection, Mapping, Sequence

from qa_audit.model.outcomes.checks import CHECKS, CheckAccuracy


def check_accuracy(
    checks_by_row: Mapping[int, Collection[str]],
    consensus_by_row: Mapping[int, str],
    labels: Sequence[str],
    weight_by_row: Mapping[int, float] | None = None,
) -> tuple[CheckAccuracy, ...]:
    """Return the precision and recall of each check, and then of all the checks together.

    precision = flagged and flawed / flagged, and recall = flagged and flawed / flawed. Both are
    computed twice: with any label but the best counted as a flaw, and with only the worst.

    Args:
        checks_by_row: The checks that flagged each row.
        consensus_by_row: The label of each row that has a consensus. Only these rows count.
        labels: The scale, from the worst label to the best.
        weight_by_row: The design weights, if the sample favours suspects.
    """

    def share(part: set[int], whole: set[int]) -> float | None:
        weights = weight_by_row or dict.fromkeys(whole, 1)
        total = sum(weights[row] for row in sorted(whole))
        return sum(weights[row] for row in sorted(part & whole)) / total if total else None

    flawed_rows = {row for row, label in consensus_by_row.items() if label != labels[-1]}
    worst_rows = {row for row, label in consensus_by_row.items() if label == labels[0]}
    rows_by_check = {
        check: {row for row in consensus_by_row if check in checks_by_row.get(row, ())}
        for check in CHECKS
    }
    rows_by_check["any"] = set().union(*rows_by_check.values())
    accuracies = []
    for check, flagged_rows in rows_by_check.items():
        flawed_count = len(flagged_rows & flawed_rows)
        worst_count = len(flagged_rows & worst_rows)
        accuracies.append(
            CheckAccuracy(
                check=check,
                flagged=len(flagged_rows),
                flawed=flawed_count,
                precision=share(flawed_rows, flagged_rows),
                recall=share(flagged_rows, flawed_rows),
                worst=worst_count,
                worst_precision=share(worst_rows, flagged_rows),
                worst_recall=share(flagged_rows, worst_rows),
            )
        )
    return tuple(accuracies)
