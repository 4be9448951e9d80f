"""Draw a search or a plan. Importing this is cheap: Matplotlib is loaded when there is something to draw."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from attrs import evolve

from plansearch.files import FilePath, check_writable, kind_of, writing
from plansearch.result import Result
from plansearch.scene import Spatial
from plansearch.view.figures import DOTS_PER_INCH, figure_content, load_matplotlib
from plansearch.view.recording import Recording
from plansearch.view.subject import SomePolicy, Subject, subject_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NOTEBOOK_DOTS_PER_INCH = 90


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

    `subject` is a `Result`, a `Policy`, what `optimal_plans` gives, or a domain with a plan given as its `states` and
    `actions`; that plan may begin anywhere. To show the search too, pass the `Recording` that observed it. `caption`
    stands under the title.
    """
    kind = check_drawing_file(file)
    shown = subject_of(subject, recording, title, states, actions)
    if caption is not None:
        shown = evolve(shown, caption=caption)
    content = render(shown, kind)
    with writing(file) as stream:
        stream.write(content)


def show(subject: Any, recording: Recording | None = None, title: str | None = None) -> None:
    """Open the picture in a window, or put it in the notebook. `subject` is as for `draw`."""
    load_matplotlib()
    from matplotlib import pyplot

    from plansearch.view.lettering import lettering

    with lettering():
        _paint(pyplot.figure(), subject_of(subject, recording, title))
        pyplot.show()


def notebook_picture(result: Result[Any, Any] | SomePolicy) -> bytes | None:
    """A plan or a policy as a PNG file; None if there is neither that nor a scene, so that text is shown instead."""
    if result.domain is None or not (result or isinstance(result.domain, Spatial)):
        return None
    return render(subject_of(result), "png", NOTEBOOK_DOTS_PER_INCH)


def check_drawing_file(file: FilePath) -> str:
    """Refuse a drawing's name before the work that would fill it. Returns its kind."""
    kind = kind_of(file, "a drawing", ("png", "svg", "pdf", "html"))
    check_writable(file)
    return kind


def render(subject: Subject, kind: str, dots_per_inch: int = DOTS_PER_INCH) -> bytes:
    """The content of a file of that kind: "png", "svg", "pdf" or "html"."""
    load_matplotlib()
    if kind == "html":
        from plansearch.view.replay import page, still_page

        is_still = subject.activities or subject.policy is not None
        return (still_page(subject, render(subject, "svg").decode()) if is_still else page(subject)).encode()

    from matplotlib.figure import Figure

    from plansearch.view.lettering import lettering

    with lettering(has_own_fonts=kind != "svg"):
        figure = Figure()
        _paint(figure, subject)
        return figure_content(figure, kind, dots_per_inch)


def _paint(figure: "Figure", subject: Subject) -> None:
    from plansearch.view.gantt import draw_gantt
    from plansearch.view.graph.picture import draw_graph
    from plansearch.view.plane.picture import ScenePicture
    from plansearch.view.plane.runs import RunsPicture
    from plansearch.view.plane.values import ValuePicture

    if subject.activities:
        draw_gantt(figure, subject)
    elif not isinstance(subject.domain, Spatial):
        draw_graph(figure, subject)
    elif subject.policy and subject.domain.scene().tiles is None:
        RunsPicture(figure, subject).draw()
    else:
        (ValuePicture if len(subject.policy or ()) else ScenePicture)(figure, subject).draw()
