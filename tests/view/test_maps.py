"""Pictures and replays that show a map truly."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.quiver import Quiver
from PIL import Image

from plansearch import policy
from plansearch.domains.grid_agent import Floor, GridAgent, load
from plansearch.view.drawing import render
from plansearch.view.plane.picture import ScenePicture
from plansearch.view.plane.values import ValuePicture
from plansearch.view.subject import Subject
from tests.view.samples import recorded
from tests.view.test_replay_reading import COLOUR_AT, SETTLE, WRITTEN

WALLS = range(151, 3000, 397)


def long_hall():
    costs = np.ones((200, 3000))
    costs[10:, WALLS] = np.inf
    return Subject(GridAgent(Floor(costs, (0, 0), (2999, 0))))


def hill():
    costs = np.ones((4, 9))
    costs[2, 2:7] = 1.5, 7, 41, 12.25, 3
    return recorded(GridAgent(Floor(costs, (0, 0), [(8, 0), (8, 3)], "east")), "bidirectional", "blind")


def painted(subject):
    figure = Figure(dpi=90)
    ScenePicture(figure, subject).draw()
    return figure, [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_picture_of_a_long_map_loses_no_wall():
    figure, _ = painted(long_hall())
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    for x in WALLS:
        across, up = figure.axes[0].transData.transform((x, 100)).round().astype(int)
        assert np.asarray(canvas.buffer_rgba())[-up, across - 2 : across + 3, 0].min() < 130


def test_a_picture_has_the_costs_both_sides_and_the_goal_that_was_reached():
    figure, legend = painted(hill())
    assert {text.get_text() for text in figure.axes[0].texts} == {"1", "1.5", "7", "41", "12.2", "3"}
    assert {"explored", "explored from the goal", "goal reached"} <= set(legend)


def test_a_ros_map_has_axes_in_metres_and_says_why_a_cell_is_blocked(tmp_path):
    Image.fromarray(np.array([[254, 254, 254, 0, 205, 205]] * 4, np.uint8)).save(tmp_path / "m.pgm")
    settings = "image: m.pgm, resolution: 0.5, origin: [-1, 2, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.196"
    (tmp_path / "m.yaml").write_text(f"{{{settings}}}")
    figure, legend = painted(recorded(GridAgent(load(tmp_path / "m.yaml", (-1, 2), (-1, 3.9), radius=0.5))))
    ticks = {label.get_text(): label.get_position()[1] for label in figure.axes[0].get_yticklabels()}
    assert (ticks["2"], ticks["4"]) == (3.5, -0.5)
    assert {"blocked", "unknown", "within the radius"} <= set(legend)


@pytest.mark.parametrize("costs", [[0, 0], [0, 1, 2, 3, 4], [1e-300, 1, 2, 3, 1e308], [7.5, 7.5]])
def test_any_costs_can_be_drawn(costs):
    floor = Floor([costs], (0, 0), (1, 0), blocked=[[False] * len(costs)])
    assert render(Subject(GridAgent(floor)), "svg")


@pytest.mark.slow
def test_a_replay_of_a_long_map_loses_no_wall_at_any_zoom(visit):
    page = visit(long_hall())
    for zoom in 1, 3, 20:
        for x in WALLS[2:5]:
            page.evaluate(f"view.camera.fit(), view.camera.zoom({zoom}), view.camera.lookAt({x}, 100), view.draw(0)")
            pixel = 1 / page.evaluate("view.camera.scale")
            assert min(page.evaluate(COLOUR_AT, [x + shift * pixel, 100])[0] for shift in range(-2, 3)) < 130


@pytest.mark.slow
def test_a_replay_writes_each_cost_and_tells_the_sides_apart(visit):
    page = visit(hill())
    page.evaluate(SETTLE)
    assert {each["text"] for each in page.evaluate(WRITTEN, 0)} == {"1", "1.5", "7", "41", "12.2", "3"}
    assert {"expanded", "backward"} <= set(page.evaluate("edges.kind.map((_, edge) => fateAt(edge, Infinity))"))
    assert "explored from the goal" in page.text_content("#legend")


def test_a_policy_on_a_map_has_values_and_arrows():
    found = policy(GridAgent(Floor([[1, 1], [0, 1]], (0, 0), (1, 1), "east"), turn_cost=0, slip=0.5))
    ValuePicture(figure := Figure(), Subject(found.domain, policy=found)).draw()
    arrows = next(each for each in figure.axes[0].collections if isinstance(each, Quiver))
    assert set(zip(arrows.X, arrows.Y, arrows.U, arrows.V, strict=True)) == {(0, 0, 1, 0), (1, 0, 0, 1)}
    assert {text.get_text() for text in figure.axes[0].texts} == {"5", "3"}
