import os
import subprocess
import sys
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.image import imread

from plansearch import InputError, search
from plansearch.domains.racetrack import Racetrack, Track
from plansearch.domains.racetrack.testing import box
from plansearch.scene import Area, Scene
from plansearch.view.drawing import draw, render
from plansearch.view.plane.picture import ScenePicture
from plansearch.view.style import STROKES
from plansearch.view.subject import Subject
from tests.view.samples import AWKWARD, EXAMPLES, AwkwardRoads, Roads, cafe, recorded, track


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    ("name", "opening"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF"), ("a.html", b"<!doctype")]
)
def test_solve_draws_a_users_domain_in_every_format(cli, tmp_path, name, opening):
    puzzle = f"{EXAMPLES / 'eight_puzzle.py'}:EightPuzzle"
    assert cli("solve", puzzle, "123456708", "--draw", tmp_path / name, "--title", AWKWARD).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(opening)


def test_another_format_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.png, \.svg, \.pdf or \.html"):
        draw(Roads(), tmp_path / "a.gif")


def test_users_text_stays_text():
    found = texts(render(recorded(AwkwardRoads(), title="$x^$ & <script>\x1b"), "svg"))
    assert {"$x^$ & <script>\\x1b", "$_$ <b>&amp;G</script>", "$a^$ </script>"} <= set(found)


def test_characters_that_no_font_has_get_one_warning_and_none_in_svg(recwarn):
    subject = Subject(Roads(), ["\U00013000\U00013001"])
    render(subject, "svg"), render(subject, "png")
    assert [str(each.message).split(";")[0] for each in recwarn] == ["no font here has \U00013000\U00013001"]


def test_a_map_shows_puddles_explored_tiles_and_the_route_the_right_way_up():
    subject, figure = recorded(cafe(), heuristic="turns"), Figure(dpi=100)
    ScenePicture(figure, subject).draw()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())

    def colour(x, y):
        across, up = figure.axes[0].transData.transform((x, y))
        return to_hex(pixels[-round(up), round(across)] / 255)

    palette = dict(subject.domain.scene().tiles.palette)
    assert figure.axes[0].yaxis_inverted()
    floor, puddle = "floor, cost 1", "puddle, cost 5"
    assert [colour(0, 0), colour(13, 5), colour(14, 1)] == [palette["blocked"], palette[puddle], palette[floor]]
    assert colour(4, 1) not in palette.values()
    assert colour(3, 4) == STROKES["plan"].colour
    legend = [text.get_text() for text in figure.legends[0].get_texts()]
    assert legend == ["blocked", floor, puddle, "explored", "start", "goal", "plan", "turn", "waypoints"]


def test_a_search_without_a_plan_is_drawn_with_its_verdict():
    found = texts(render(recorded(track("bend"), max_expansions=3), "svg"))
    assert any(text.startswith("Incomplete") for text in found)
    assert any("3 expansions" in text for text in found)
    assert {"expanded", "frontier", "plan"} & set(found) == {"expanded", "frontier"}


def test_a_given_plan_may_begin_anywhere(tmp_path):
    result = search(track("bend"))
    draw(result.domain, tmp_path / "a.svg", states=result.states[4:], title="Too high", caption="h = 9\ncost = 6")
    assert {"Too high", "h = 9", "cost = 6", "from here"} <= set(texts((tmp_path / "a.svg").read_bytes()))


@pytest.mark.parametrize("domain", [Roads(), cafe(), track("bend")])
@pytest.mark.parametrize("states", [0, 1])
def test_a_problem_is_drawn_with_no_plan_or_one_of_no_moves(tmp_path, domain, states):
    draw(domain, tmp_path / "a.svg", states=[domain.initial_state()] * states)
    assert ("plan" in texts((tmp_path / "a.svg").read_bytes())) == bool(states)


def test_a_notebook_gets_a_picture_if_there_is_one():
    assert imread(BytesIO(search(track("bend"))._repr_png_())).std() > 0.05
    assert search(Roads({"SA": 1}))._repr_png_() is None


@pytest.mark.slow
def test_importing_loads_no_heavy_library():
    code = "import sys, plansearch.view.drawing; print({'matplotlib', 'numpy', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.slow
@pytest.mark.parametrize(("backend", "kept"), [("no-such-backend", False), ("pdf", True)])
def test_a_notebooks_backend_neither_stops_a_drawing_nor_is_lost(backend, kept):
    code = "from plansearch.view.figures import *; load_matplotlib(); import matplotlib as m, os"
    code += "; print(m.rcParams._get('backend') == os.environ['MPLBACKEND'])"
    output = subprocess.check_output([sys.executable, "-c", code], text=True, env={**os.environ, "MPLBACKEND": backend})
    assert output.strip() == str(kept)


class Pens(Roads):
    """Two goals, of which none can be reached: the start's pen is the two tiles on the left."""

    def position(self, state):
        return "SA".index(state), 0

    def scene(self):
        pen = Area([b"\1\1\0\0\0"])
        return Scene((-0.5, -0.5), (4.5, 0.5), (0, 0), goal=[(3, 0), (4, 0)], reachable=lambda: pen)


def test_what_can_be_reached_is_shaded_only_after_a_search_without_a_plan():
    figure = Figure()
    ScenePicture(figure, recorded(Pens({"SA": 1}, {}))).draw()
    [image] = figure.axes[0].images
    assert (list(image.get_extent()), list(image.get_array()[0, :, 3] > 0)) == ([-0.5, 4.5, 0.5, -0.5], [1, 1, 0, 0, 0])
    assert [list(line.get_xdata()) for line in figure.axes[0].lines if line.get_marker() == "*"] == [[3, 4]]
    assert "reachable" not in texts(render(Subject(Pens()), "svg"))


def test_a_track_without_a_plan_is_shaded_under_the_cause():
    walls = [*box(12, 12), ((6, 0), (6, 12))]
    found = texts(render(recorded(Racetrack(Track((2, 2), [(9, 2), (9, 4)], walls))), "svg"))
    assert {"reachable", "The finish is walled off: every way to it from the start touches a wall."} <= set(found)


def test_another_plan_beside_a_result_is_refused_and_not_ignored(tmp_path):
    with pytest.raises(InputError, match="pass its domain"):
        draw(search(Roads()), tmp_path / "plan.svg", states=["S", "A"], actions=["to A"])
