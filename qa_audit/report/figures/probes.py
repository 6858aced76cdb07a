"""Draws the figures of parity, of deviation and of the transparency of releases."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from qa_audit.model.outcomes.probes import Deviation, Findings, ParityResult
from qa_audit.model.outcomes.transparency import Transparency
from qa_audit.model.releases import DISCLOSURES
from qa_audit.report.drawing import Drawing
from qa_audit.report.figures.layout import create_panels, draw_bars, label_panels
from qa_audit.report.figures.style import BLUE, VERMILION, render_figure

# Past this many models, each gets rows and not a panel.
_MOST_PANELS = 5


def parity_plot(result: ParityResult) -> Figure:
    rows = result.languages
    has_one_model = len({row.model for row in rows}) == 1
    names = [row.name if has_one_model else f"{row.name}, {row.model}" for row in rows]
    has_likelihoods = any(row.compression_parity.value is not None for row in rows)
    titles = ["Tokenizer parity (lower is better)"]
    if has_likelihoods:
        titles.insert(0, "Compression Parity (higher is better)")
    figure, panels = create_panels(names, titles)
    draw_bars(panels[-1], [row.tokenizer_parity for row in rows], BLUE)
    if has_likelihoods:
        estimates = [row.compression_parity for row in rows]
        draw_bars(panels[0], [np.nan if e.value is None else e.value for e in estimates], BLUE)
        for position, estimate in enumerate(estimates):
            if estimate.low is not None and estimate.high is not None:
                panels[0].hlines(
                    position, estimate.low, estimate.high, color="black", linewidth=0.7
                )
    for panel in panels:
        panel.axvline(1, color="0.3", linewidth=0.6, linestyle="--")
        panel.set_xlim(0, max(1.08, panel.get_xlim()[1]))
        panel.xaxis.set_major_locator(MaxNLocator(3))
    label_panels(figure, panels, names, "Ratio to the original")
    return figure


def deviation_plot(rows: Sequence[Deviation]) -> Figure:
    models = list(dict.fromkeys(row.model for row in rows))
    if len(models) <= _MOST_PANELS:
        names = list(dict.fromkeys(row.group for row in rows))
        by_title = {model: [row for row in rows if row.model == model] for model in models}
    else:
        names = [f"{row.group}: {row.model}" for row in rows]
        by_title = {"": list(rows)}
    figure, panels = create_panels(names, list(by_title))
    reach = 1.1 * max(0.1, *(abs(100 * row.deviation) for row in rows))
    for panel, members in zip(panels, by_title.values(), strict=True):
        points = np.array([100 * row.deviation for row in members])
        draw_bars(panel, np.maximum(points, 0).tolist(), BLUE)
        draw_bars(panel, np.minimum(points, 0).tolist(), VERMILION)
        panel.axvline(0, color="0.3", linewidth=0.6)
        panel.set_xlim(-reach, reach)
        panel.xaxis.set_major_locator(MaxNLocator(3, symmetric=True))
    label_panels(figure, panels, names, "Deviation from the models' mean (points)")
    return figure


def releases_plot(result: Transparency) -> Figure:
    names = list(DISCLOSURES.values())
    groups = [group for group in result.groups if group.name != "all"] or list(result.groups)
    figure, panels = create_panels(
        names, [f"{group.name} (n = {group.models})" for group in groups]
    )
    for panel, group in zip(panels, groups, strict=True):
        draw_bars(panel, [100 * group.rates[key] for key in DISCLOSURES], BLUE)
        panel.set(xlim=(0, 100), xticks=[0, 50, 100])
    label_panels(figure, panels, names, "Releases that disclose it (%)")
    return figure


def draw_findings(findings: Findings, image_formats: Sequence[str]) -> Iterator[Drawing]:
    plots: dict[str, tuple[Callable[[], Figure], str]] = {}
    if findings.parity.languages:
        caption = "Each language beside its original. The dashed line is parity."
        if any(row.compression_parity.low is not None for row in findings.parity.languages):
            caption += " The black lines are 95% intervals."
        plots["model-parity"] = partial(parity_plot, findings.parity), caption
    deviation = findings.deviation
    for kind, rows in (("family", deviation.by_family), ("task", deviation.by_task)):
        if rows:
            caption = f"How far each model lies above or below the models' mean, by {kind}."
            plots[f"model-deviation-{kind}"] = partial(deviation_plot, rows), caption
    if findings.transparency:
        caption = "What the releases of models disclose."
        plots["releases"] = partial(releases_plot, findings.transparency), caption
    text = "".join(row.name + row.model for row in findings.parity.languages)
    text += "".join(row.model + row.group for row in (*deviation.by_family, *deviation.by_task))
    for name, (plot, caption) in plots.items():
        yield render_figure(
            name,
            caption,
            plot,
            text=text,
            image_formats=image_formats,
            signature=findings.signature,
        )
