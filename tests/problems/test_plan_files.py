"""Every plan file that is written reads back."""

from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plansearch.problems.plan_files import read_plan, write_plan

BEND = Path(__file__).parents[2] / "examples" / "tracks" / "bend.json"


@settings(max_examples=50)
@given(st.lists(st.text(max_size=5), max_size=3))
@example(["a\nb", "; c", "", "\ud800"])
@example(["[1, 2]"])
@example(['{"plan": []}'])
@example(['"a"', "Solved: cost 1, optimal."])
def test_any_actions_read_back(tmp_path_factory, actions):
    file = tmp_path_factory.getbasetemp() / "any.plan"
    write_plan(file, None, actions, 1)
    assert [action.strip() for action in read_plan(file, None)] == [action.strip() for action in actions]


@pytest.mark.parametrize("options", [(), ("-v", 2)])
def test_a_printed_plan_with_its_places_validates(cli, tmp_path, options):
    (tmp_path / "plan").write_text(cli("solve", "racetrack", BEND, *options).stdout)
    assert cli("validate", "racetrack", BEND, "--plan", tmp_path / "plan").stdout == "Valid: cost 10.\n"
