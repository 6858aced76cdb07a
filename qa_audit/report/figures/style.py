"""Sets the colours and fonts of every figure, and saves a figure as PDF, PNG or SVG."""

import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import seaborn as sns
from matplotlib.figure import Figure

from qa_audit.model.notices import warn
from qa_audit.report.drawing import Drawing
from qa_audit.report.figures.fonts import fonts_for

# Okabe and Ito's colours, which people with the common kinds of colour blindness can tell apart.
VERMILION = "#D55E00"
ORANGE = "#E69F00"
BLUE = "#0072B2"
FONT_POINTS = 7
_DOTS_PER_INCH = 300
_SCREEN_DOTS_PER_INCH = 170
# matplotlib refuses an image that is more than 65,536 pixels high.
_MAX_HEIGHT_PIXELS = 60_000


def warn_of_missing_fonts(text: str) -> None:
    missing = fonts_for(text).missing
    if missing:
        warn(
            f"No installed font has {missing}, so the figures show empty boxes instead. Install a "
            "font for that script, such as Noto Sans, and run `qa-audit export` again."
        )


@contextmanager
def figure_style(text: str) -> Iterator[None]:
    """Apply our settings, whatever the user's matplotlibrc says, with fonts that have `text`."""
    fonts = fonts_for(text)
    sizes = ("font.size", "axes.labelsize", "axes.titlesize", "ytick.labelsize", "legend.fontsize")
    settings: Any = {
        **{key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"},
        **sns.axes_style("ticks"),
        **dict.fromkeys(sizes, FONT_POINTS),
        "xtick.labelsize": FONT_POINTS - 0.5,
        "font.family": list(fonts.families),
        # A name such as `$x$` is not a formula.
        "text.parse_math": False,
        "axes.linewidth": 0.5,
        "axes.titlepad": 3,
        "axes.labelpad": 2,
        "axes.axisbelow": True,
        "xtick.major.width": 0.5,
        "xtick.major.size": 2,
        "xtick.major.pad": 1.5,
        "ytick.major.pad": 3,
        # Some publishers refuse Type 3 fonts. But matplotlib can embed a font correctly as
        # Type 42 only if it is a TrueType font.
        "pdf.fonttype": 42 if fonts.all_truetype else 3,
        # A fixed salt keeps the ids in an SVG the same from run to run.
        "svg.hashsalt": "qa-audit",
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        # `warn_of_missing_fonts` reports these characters once, and says what to do.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def render_figure(
    name: str,
    caption: str,
    plot: Callable[[], Figure],
    *,
    text: str,
    image_formats: Sequence[str],
    signature: str,
) -> Drawing:
    """Call `plot` in our style, and save the figure in each image format.

    `text` holds the user's words that the figure shows, so that fonts can be chosen for them.
    """
    with figure_style(text):
        figure = plot()
        images = {each: _save(figure, each, signature) for each in image_formats}
    return Drawing(name, caption, images, figure.get_figwidth())


def figure_for_screen(plot: Callable[[], Figure], text: str) -> Figure:
    """Call `plot` in our style, and return a figure that a notebook shows without pyplot."""
    warn_of_missing_fonts(text)
    with figure_style(text):
        figure = plot()
        figure.set_dpi(_SCREEN_DOTS_PER_INCH)
        # The ticks take their style when they are first drawn.
        figure.draw_without_rendering()

    def as_png() -> bytes:
        content = io.BytesIO()
        figure.savefig(content, format="png")
        return content.getvalue()

    figure._repr_png_ = as_png  # type: ignore[attr-defined]
    return figure


def _save(figure: Figure, image_format: str, signature: str) -> bytes:
    """Return the image with the signature in its metadata. It has no date, so its bytes repeat."""
    metadata: dict[str, dict[str, str | None]] = {
        "pdf": {"Subject": signature, "CreationDate": None},
        "png": {"Description": signature},
        "svg": {"Description": signature, "Date": None},
    }
    content = io.BytesIO()
    dpi = min(_DOTS_PER_INCH, _MAX_HEIGHT_PIXELS / figure.get_figheight())
    figure.savefig(content, format=image_format, dpi=dpi, metadata=metadata[image_format])
    return content.getvalue()
