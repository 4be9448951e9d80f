from math import dist, inf, pi

import numpy as np
import pytest
from PIL import Image

from plansearch import InputError, InvalidPlan, Planner, search
from plansearch.domains.grid_agent import Floor, GridAgent, load

SETTINGS = {"image": "m.png", "resolution": 0.5, "origin": [-1, 2, 0], "negate": 0}
SETTINGS |= {"occupied_thresh": 0.65, "free_thresh": 0.196}
CORNER = (-0.9, 2.1)  # in the lower left cell


@pytest.fixture
def ros(tmp_path):
    def write(pixels, kind=np.uint8, **changes):
        Image.fromarray(np.array(pixels, kind)).save(tmp_path / "m.png")
        lines = [f"{key}: {value}\n" for key, value in (SETTINGS | changes).items() if value is not None]
        (tmp_path / "m.yaml").write_text("".join(lines))
        return tmp_path / "m.yaml"

    return write


@pytest.mark.parametrize(
    ("pixels", "changes", "costs"),
    [
        ([254, 206, 205, 90, 89, 0], {}, [1, 1, 7, 7, 0, 0]),
        ([1, 49, 50, 165, 166, 255], {"negate": "True"}, [1, 1, 7, 7, 0, 0]),
        ([255, 204, 102], {"free_thresh": "2e-1", "occupied_thresh": 0.6}, [1, 7, 7]),
        ([65535, 205 * 257, 0], {"kind": np.uint16}, [1, 7, 0]),
        ([[255] * 3, [0, 255, 0], [255, 255, 0]], {}, [1, 0, 7]),
        ([[255] * 4, [205, 205, 205, 255], [255, 255, 255, 0], [0] * 4], {}, [1, 7, 7, 0]),
        ([[255, 255], [153, 255], [0, 255], [0, 9]], {"mode": "Scale", "free_thresh": 0.15}, [1, 2, 0, 7]),
        ([0, 75, 100, 101, 255], {"mode": "raw"}, [1, 4, 0, 7, 7]),
    ],
)
def test_cells_are_read_as_ros_reads_them(ros, pixels, changes, costs):
    file = ros([pixels], **changes)
    assert list(load(file, CORNER, CORNER, unknown=7).rows[0]) == costs
    assert list(load(file, CORNER, CORNER).rows[0]) == [0 if cost == 7 else cost for cost in costs]


def test_unknown_cells_can_be_free_of_cost(ros):
    floor = load(ros([[254, 205, 254, 0]]), CORNER, (0.1, 2.1), "east", unknown=0)
    assert (search(GridAgent(floor)).cost, floor.is_free(3, 0)) == (1, False)


def test_a_threshold_that_frees_the_unmapped_area_gets_a_note(ros):
    floor = load(ros([[254, 205]], free_thresh=0.25), CORNER, (-0.4, 2.1))
    assert "counts as free" in search(GridAgent(floor)).notes[0]


@pytest.mark.parametrize(("yaw", "far_corner"), [(0, (0.25, 2.75)), (pi / 2, (-1.75, 3.25)), (pi, (-2.25, 1.25))])
def test_y_grows_upwards_and_the_yaw_turns_the_map_about_its_origin(ros, yaw, far_corner):
    floor = load(ros([[0, 0, 254], [254] * 3], origin=[-1, 2, yaw]), far_corner, [far_corner])
    assert (floor.start, floor.metres((2, 0))) == ((2, 0), far_corner)
    assert all(floor.tile_at(*floor.metres((x, y))) == (x, y) for x in range(3) for y in range(2))


def test_a_point_on_an_edge_belongs_to_the_cell_after_it(ros):
    floor = load(ros([[254] * 9], resolution=0.1, origin=[0, 0, 0]), (0, 0), (0.3, 0))
    assert floor.goal == (3, 0)


@pytest.mark.parametrize("radius", [0, 0.04, 0.05, 0.08, 0.15, 0.25])
def test_the_radius_blocks_what_is_near_an_occupied_cell(ros, radius):
    pixels = np.random.default_rng(1).choice([0, 205, 254], (20, 25), p=[0.02, 0.08, 0.9])
    pixels[-7:, :7] = 254
    floor = load(ros(pixels, resolution=0.05), (-1, 2), (-1, 2), radius=radius, unknown=2)
    for y, x in np.ndindex(pixels.shape):
        nearest = min(0.05 * dist((y, x), cell) for cell in np.argwhere(pixels == 0))
        assert floor.is_free(x, y) == (nearest > radius + 1e-9)


@pytest.mark.parametrize("unknown", [inf, 0, 2.5])
@pytest.mark.parametrize("radius", [0.5, 1.2])
def test_an_update_keeps_the_radius(ros, radius, unknown):
    random = np.random.default_rng(2)
    pixels = random.choice([0, 205, 254], (14, 22), p=[0.03, 0.07, 0.9])
    pixels[-4:, :4] = 254
    planner = Planner(GridAgent(load(ros(pixels), CORNER, CORNER, radius=radius, unknown=unknown)))
    for _ in range(12):
        tiles = [*random.integers((0, 4), (14, 22), (2, 2)), random.choice(np.argwhere(pixels == 0))]
        changes = {(x, y): cost for (y, x), cost in zip(tiles, (inf, 1, 1), strict=True)}
        for (x, y), cost in changes.items():
            pixels[y, x] = 0 if cost == inf else 254
        planner.update(changes)
        fresh = load(ros(pixels), CORNER, CORNER, radius=radius, unknown=unknown)
        assert (planner.search().domain.floor.rows.to_numpy() == fresh.rows.to_numpy()).all()


def test_a_robot_does_not_squeeze_past_a_new_obstacle(ros):
    planner = Planner(GridAgent(load(ros([[254] * 9] * 3), CORNER, (3.1, 2.1), radius=0.5)))
    assert planner.search()
    planner.update({(4, 1): inf})
    assert planner.search().status == "unsolvable"
    planner.update({(4, 1): 1})
    assert planner.search()


def test_the_command_line_speaks_metres(cli, ros):
    file = ros([[254] * 3] * 2)
    answer = cli("solve", file, "--start", "-0.9,2.1", "--goal", "0.3,2.9", "--radius", "0.3", "--json").json
    assert answer["waypoints"] == [answer["path"][0], answer["path"][-1]] == [[-0.75, 2.25], [0.25, 2.75]]


def test_a_planner_keeps_the_frame(ros):
    floor = load(ros([[254] * 3] * 2), CORNER, CORNER)
    planner = Planner(GridAgent(floor))
    planner.update({floor.tile_at(-0.4, 2.1): inf})
    assert planner.search(goal=floor.tile_at(0.1, 2.1)).to_json()["path"][-1] == [0.25, 2.25]


def test_a_file_as_people_save_it(ros):
    file = ros([[254, 0]], resolution="5e-1  # metres", image='"./m.png"', origin="\n  - -1\n  - 2\n  - 0")
    other = file.with_name("Other.YML")
    other.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n\r\n").replace(b"negate", b"Negate"))
    assert load(other, CORNER, CORNER).metres((1, 0)) == (-0.25, 2.25)


@pytest.mark.parametrize(
    ("changes", "arguments", "cause"),
    [
        ({"negate": None, "resolution": None}, {}, "needs resolution, negate"),
        ({"resolution": 0}, {}, "side of a cell"),
        ({"resolution": "0,05"}, {}, "resolution must be a number, not '0,05'"),
        ({"origin": [0, 0]}, {}, r"origin is \[x, y, yaw\]"),
        ({"origin": "[0, 0, nan]"}, {}, "must be a number"),
        ({"origin": "[0, 0"}, {}, r"m.yaml:\d.*not YAML"),
        ({"mode": "binary"}, {}, "mode is trinary"),
        ({"negate": "perhaps"}, {}, "negate is 0 or 1"),
        ({"image": "lost.pgm"}, {}, "lost.pgm: No such file"),
        ({}, {"goal": (9, 2.1)}, "the goal 9,2.1 is off the map, whose corners are -1,2 and 1,2.5"),
        ({}, {"goal": (inf, 2.1)}, "off the map"),
        ({}, {"goal": (-0.4, 2.1)}, "in an unknown cell"),
        ({}, {"goal": (0.6, 2.1)}, "in an occupied cell"),
        ({}, {"goal": (0.1, 2.1), "radius": 0.5}, "within 0.5 m"),
        ({}, {"goal": "door"}, "two numbers"),
        ({}, {"goal": None}, "in metres"),
        ({}, {"radius": -1}, "the radius"),
        ({}, {"radius": 1e300}, "the start .* is within"),
        ({}, {"unknown": -1}, "an unknown cell costs"),
    ],
)
def test_a_bad_map_or_end_gets_its_cause(ros, changes, arguments, cause):
    with pytest.raises(InputError, match=cause):
        load(ros([[254, 205, 254, 0]], **changes), **{"start": CORNER, "goal": CORNER} | arguments)


@pytest.mark.parametrize("image", ["m.png", "/home/robot/maps/m.png"])
def test_the_image_alone_is_not_read_by_other_rules(ros, image):
    file = ros([[254, 50]], image=image)
    file = file.rename(file.with_name("office.yaml"))
    with pytest.raises(InputError, match=r"belongs to the ROS map .*office\.yaml"):
        load(file.with_name("m.png"), (0, 0), (1, 0))
    file.write_text("image: m.png\nnote: [")
    assert load(file.with_name("m.png"), (0, 0), (1, 0)).width == 2


def test_other_maps_have_no_metres(tmp_path):
    (tmp_path / "a.txt").write_text(">G")
    with pytest.raises(InputError, match="only a ROS map"):
        load(tmp_path / "a.txt", radius=1)
    with pytest.raises(InputError, match="only a ROS map"):
        Floor([[1]], (0, 0), (0, 0)).tile_at(0, 0)


@pytest.mark.parametrize("slip", ["%YAML:1.0\n", "\tmode: raw\n"])
def test_a_faulty_yaml_file_still_claims_its_image(ros, slip):
    file = ros([[254, 60, 254]])
    file.write_text(slip + file.read_text())
    with pytest.raises(InputError, match="belongs to the ROS map"):
        load(file.with_suffix(".png"), (0, 0), (2, 0), radius=0.2)
    file.write_text(file.read_text().replace("m.png", "room.png"))
    assert load(file.with_suffix(".png"), (0, 0), (2, 0)).width == 3


def test_a_plan_does_not_replace_the_yaml_file_of_its_image(cli, ros):
    file = ros([[254, 60, 254]])
    before = file.read_text()
    cli("solve", "grid", str(file.with_suffix(".png")), "--start", "0,0", "--goal", "2,0", "--plan-file", str(file))
    assert file.read_text() == before


def test_a_goal_that_an_update_blocks_is_not_taken_for_metres(ros):
    planner = Planner(GridAgent(load(ros([[254, 254]]), CORNER, CORNER)))
    planner.update({(0, 0): inf})
    with pytest.raises(InputError, match=r"goal 0,0 is on a blocked tile$"):
        planner.search(start=(1, 0))


def test_errors_tell_metres_from_tiles(ros):
    agent = GridAgent(load(ros([[254, 0]]), CORNER, CORNER, "east"))
    with pytest.raises(InvalidPlan, match=r"from \(-0.75, 2.25\) m: \(-0.25, 2.25\) m is blocked"):
        agent.validate(["walk"])
    for point in CORNER, (-1, 2):
        with pytest.raises(InputError, match="tile_at"):
            Planner(agent).search(goal=point)
        with pytest.raises(InputError, match="tile_at"):
            Planner(agent).update({point: inf})
