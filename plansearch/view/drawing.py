"""Draw a search or a plan. Importing this is cheap: Matplotlib is loaded when there is something to draw."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from plansearch.errors import InputError
from plansearch.files import FilePath, check_writable, naming
from plansearch.result import Result
from plansearch.scene import Spatial
from plansearch.view.recording import Recording
from plansearch.view.subject import Subject, subject_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf", ".html")
DOTS_PER_INCH = 130
NOTEBOOK_DOTS_PER_INCH = 90
# Users' text is never a formula, and stays text in an SVG file.
SETTINGS: Any = {"text.parse_math": False, "text.usetex": False, "svg.fonttype": "none", "svg.hashsalt": "plansearch"}


class Drawing:
    """`--draw`: a file to be made. Pass its `observer` to the search, then call `save`."""

    def __init__(self, file: FilePath, title: str | None = None) -> None:
        check_drawing_file(file)
        self.file, self.title = file, title
        self.observer = Recording()

    def save(self, result: Result[Any, Any]) -> None:
        """Write the file."""
        draw(result, self.file, recording=self.observer, title=self.title)


def draw(
    subject: Any,
    file: FilePath,
    *,
    states: Sequence[Any] = (),
    actions: Sequence[Any] = (),
    recording: Recording | None = None,
    title: str | None = None,
    caption: str | None = None,
) -> None:
    """Write a picture (.png, .svg, .pdf) or a replay page (.html).

    `subject` is a `Result`, or a domain with a plan given as its `states` and `actions`; that plan may begin
    anywhere. To show the search too, pass the `Recording` that observed it. `caption` stands under the title.
    """
    check_drawing_file(file)
    if isinstance(subject, Result):
        shown = subject_of(subject, recording, title)
    else:
        shown = Subject(subject, states, actions, recording or Recording(), title or "")
    if caption is not None:
        shown = evolve(shown, caption=caption)
    content = render(shown, Path(file).suffix.lower()[1:])
    with naming(file):
        Path(file).write_bytes(content)


def show(result: Result[Any, Any], recording: Recording | None = None, title: str | None = None) -> None:
    """Open the picture in a window, or put it in the notebook."""
    from matplotlib import pyplot

    with pyplot.rc_context(SETTINGS):
        _paint(pyplot.figure(), subject_of(result, recording, title))
        pyplot.show()


def notebook_picture(result: Result[Any, Any]) -> bytes | None:
    """A result's plan as a PNG file; None if there is neither a plan nor a scene, so that text is shown instead."""
    if result.domain is None or not (result.states or isinstance(result.domain, Spatial)):
        return None
    return render(subject_of(result, None, None), "png", NOTEBOOK_DOTS_PER_INCH)


def check_drawing_file(file: FilePath) -> None:
    """Refuse a drawing's name before the work that would fill it."""
    if Path(file).suffix.lower() not in SUFFIXES:
        raise InputError(f"a drawing's name must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}", file)
    check_writable(file)


def render(subject: Subject, kind: str, dots_per_inch: int = DOTS_PER_INCH) -> bytes:
    """The content of a file of that kind: "png", "svg", "pdf" or "html"."""
    if kind == "html":
        from plansearch.view.replay import page

        return page(subject).encode()

    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(SETTINGS):
        figure, content = Figure(), BytesIO()
        _paint(figure, subject)
        figure.savefig(content, format=kind, dpi=dots_per_inch)
    return content.getvalue()


def _paint(figure: "Figure", subject: Subject) -> None:
    from plansearch.view.graph.picture import draw_graph
    from plansearch.view.plane.picture import ScenePicture

    if isinstance(subject.domain, Spatial):
        ScenePicture(figure, subject).draw()
    else:
        draw_graph(figure, subject)
