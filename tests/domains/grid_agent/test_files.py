import re

import pytest

from plansearch import InputError, InvalidPlan, search
from plansearch.domains.grid_agent import Floor, GridAgent, dumps, load
from plansearch.domains.grid_agent.plugin import PLUGIN

TEXT = "v.~\n#3G\n"
MOVING_AI = "type octile\nheight 2\nwidth 3\nmap\n.GS\n@T.\n"
ENDS = ["--start", "0,0", "--goal", "2,1"]
HABITS = [str.upper, str.lower, "\n{}\n\n \n".format, lambda text: text.replace("\n", " \n"), str.rstrip]


@pytest.mark.parametrize("habit", HABITS)
def test_maps_read_however_they_are_saved(tmp_path, habit):
    for name, text in (("a.txt", TEXT), ("a.map", MOVING_AI)):
        (tmp_path / name).write_text(habit(text), encoding="utf-8-sig", newline="\r\n")
    assert load(tmp_path / "a.txt") == Floor([[1, 1, 5], [0, 3, 1]], (0, 0), (2, 1), "south")
    assert load(tmp_path / "a.map", (0, 0), (2, 1)) == Floor([[1, 1, 1], [0, 0, 1]], (0, 0), (2, 1), "north")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("\n\n", [], "m:1: the map is empty"),
        (">..\n.G\n", [], "m:2: the map is ragged"),
        ("\n>.?G\n", [], r"m:2:3: unknown tile '\?'"),
        ("><G\n", [], "m:1:2: a second agent"),
        ("..G\n", [], "no agent"),
        (">..\n", [], "no goal"),
        (TEXT, ["--start", "0,1"], "m:2:1: the start 0,1 is on a blocked tile"),
        (TEXT, ["--goal", "3,0"], "m: the goal 3,0 is off the map"),
        (TEXT, ["--goal", "-1,0"], "off the map"),
        (TEXT, ["--goal", "1"], "expected X,Y"),
        (TEXT, ["--facing", "up"], "no heading up"),
        (TEXT, ["--facing", "north-east"], "needs --headings 8"),
        (TEXT, ["--headings", "6"], "takes 4, 8"),
        (TEXT, ["--turn-cost", "nan"], "a turn costs"),
        (">" + "." * 8000 + "G", [], "the limit is 8000"),
        (MOVING_AI, [], "give --start"),
        (MOVING_AI, ["--start", "0,0", "--goal", "1,1"], "m:6:2: the goal 1,1 is on a blocked"),
        (MOVING_AI.replace("height 2", "height 3"), ENDS, "m:6: the header says height 3"),
        (MOVING_AI.replace("width 3", "width 4"), ENDS, "m:5: the header says width 4"),
        (MOVING_AI.replace("width", "widht"), ENDS, "m:1: expected the lines"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_maps_get_the_line_and_the_cause(cli, tmp_path, text, options, message):
    (tmp_path / "m").write_text(text)
    outcome = cli("solve", "grid", tmp_path / "m", *options)
    assert outcome.exit_code == 2
    assert re.search(message, outcome.stderr)


def test_a_scenario_file_names_its_problems(tmp_path):
    (tmp_path / "a b.map").write_text(MOVING_AI)
    (tmp_path / "a.scen").write_text("version 1\r\n0\tmaps/dao/a b.map\t3\t2\t0\t0\t2\t1\t3.0\r\n\r\n")
    [found] = PLUGIN.find(str(tmp_path))
    assert (found.inputs, found.options) == ((str(tmp_path / "a b.map"),), {"start": "0,0", "goal": "2,1"})
    assert (str(found.optimal_cost), found.cost_options) == ("3.0", {"headings": "8", "turn-cost": "0"})


def test_a_scenario_for_a_map_of_another_size_is_refused(tmp_path):
    (tmp_path / "a.map").write_text(MOVING_AI)
    (tmp_path / "a.scen").write_text("version 1\n0 a.map 3 2 0 0 2 1 3\n0 a.map 6 4 0 0 2 1 3\n")
    with pytest.raises(InputError, match=r"a.scen:3: this is for a map of 6 by 4, but a.map is 3 by 2"):
        list(PLUGIN.find(str(tmp_path)))


@pytest.mark.parametrize("domain", [["grid"], []])
def test_solve_leaves_scenarios_to_bench(cli, tmp_path, domain):
    (tmp_path / "a.scen").write_text("version 1\n")
    outcome = cli("solve", *domain, tmp_path / "a.scen")
    assert (outcome.exit_code, "plansearch bench grid" in outcome.stderr) == (2, True)


def test_water_leads_to_water_only(tmp_path):
    (tmp_path / "lake.map").write_text("type octile\nheight 2\nwidth 4\nmap\n..Ww\n...W\n")
    agent = GridAgent(load(tmp_path / "lake.map", (2, 0), (3, 1), "west"), headings=8, turn_cost=0)
    assert search(agent).cost == 2  # land is a corner that may not be cut
    assert "is on land, but the agent is in water" in search(agent, goal=(0, 0)).notes[0]
    assert "is in water, but the agent is on land" in search(agent, start=(0, 0)).notes[0]
    with pytest.raises(InvalidPlan, match=r"\(1, 0\) is land"):
        agent.validate(["walk"])


def test_several_goals(cli, tmp_path):
    (tmp_path / "m").write_text("G..>.G\n")
    assert cli("solve", "grid", tmp_path / "m", "--json").json["path"][-1] == [5, 0]
    assert cli("solve", "grid", tmp_path / "m", "--goal", "4,0", "--goal", "2,0", "--json").json["cost"] == 1
    assert dumps(load(tmp_path / "m")) == "G..>.G\n"


def test_an_edited_map_is_read_again(tmp_path):
    for text in (">1G", ">7G"):
        (tmp_path / "m").write_text(text)
        assert load(tmp_path / "m").rows[0][1] == int(text[1])


def test_a_generated_map_is_solved_and_its_plan_validated(cli, tmp_path):
    floor, plan = tmp_path / "floor.txt", tmp_path / "plan"
    cli("generate", "grid", "--size", 9, "--seed", 3, "--out", floor)
    solved = cli("solve", "grid", floor, "--headings", 8, "--plan-file", plan, "--json").json
    assert (solved["path"][0], solved["path"][-1]) == ([0, 0], [8, 8])
    assert cli("validate", "grid", floor, "--headings", 8, "--plan", plan, "--json").json["cost"] == pytest.approx(
        solved["cost"]
    )


def test_bench_refuses_a_goal_for_scenarios(cli, tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 1\nwidth 3\nmap\n...\n")
    (tmp_path / "a.scen").write_text("version 1\n0 a.map 3 1 0 0 2 0 2\n")
    outcome = cli("bench", "grid", tmp_path / "a.scen", "--goal", "1,0")
    assert (outcome.exit_code, "has its own --goal" in outcome.stderr) == (2, True)
