"""Matplotlib's figures as files. Each names its maker, so that it is never mistaken for someone else's picture."""

import os
import re
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from plansearch.files import FilePath, kind_of, writing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DOTS_PER_INCH = 130
MAKER_FIELDS = {"png": "Software", "svg": "Creator", "pdf": "Creator"}
# Each is tied to how the file begins, since a report that merely embeds one of our pictures has its metadata too.
SIGNATURES = (
    rb"\x89PNG.{,100}tEXtSoftware\0plansearch",
    rb"<\?xml[^>]*>\s*<!DOCTYPE svg[^>]*>\s*<svg[^>]*>\s*<metadata>.{,800}<dc:title>plansearch</dc:title>",
    rb"%PDF-1\.4\n%\xac\xdc \xab\xba\n.*<< /Creator \(plansearch\)",
    rb'<!doctype html>\n.{,200}<meta name="generator" content="plansearch">',
)


def load_matplotlib() -> None:
    """Matplotlib refuses to load under an MPLBACKEND that it lacks, as in a notebook's shell. Files need none."""
    if "matplotlib" not in sys.modules and (backend := os.environ.pop("MPLBACKEND", None)):
        try:
            import matplotlib as mpl
        finally:
            os.environ["MPLBACKEND"] = backend
        with suppress(ValueError):
            mpl.rcParams["backend"] = backend


def plot_kind(file: FilePath) -> str:
    return kind_of(file, "a plot", MAKER_FIELDS)


def figure_content(figure: "Figure", kind: str, dots_per_inch: int = DOTS_PER_INCH, **layout: Any) -> bytes:
    """The content of a file of that kind, such as "png"."""
    content, metadata = BytesIO(), {MAKER_FIELDS[kind]: "plansearch"} if kind in MAKER_FIELDS else None
    figure.savefig(content, format=kind or None, dpi=dots_per_inch, metadata=metadata, **layout)
    return content.getvalue()


def save_figure(figure: "Figure", file: FilePath, **layout: Any) -> None:
    """Write a figure in the format that the name's suffix asks for."""
    with writing(file) as stream:
        stream.write(figure_content(figure, Path(file).suffix.lower()[1:], **layout))


def is_our_picture(content: bytes) -> bool:
    """Whether plansearch made this picture or replay page."""
    return any(re.match(signature, content, re.DOTALL) for signature in SIGNATURES)
