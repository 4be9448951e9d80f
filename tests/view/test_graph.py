from itertools import combinations

from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from plansearch import FunctionDomain
from plansearch.domains import strips
from plansearch.view.graph.labels import CHANGES, SHARED, label_states
from plansearch.view.graph.layout import lay_out
from plansearch.view.graph.selection import BACKWARD, BACKWARD_WITHOUT_PLAN, Capacity, Graph
from plansearch.view.replay.data import replay_data
from plansearch.view.subject import Subject
from tests.view.samples import EXAMPLES, Roads, recorded, textbook

ROOMY = Capacity(states=30, row=8, plan=20)


def test_a_small_search_is_shown_whole():
    graph = Graph(recorded(Roads(), "astar"), ROOMY)
    assert graph.notes == []
    assert {state: (box.fate, box.values) for state, box in graph.boxes.items()} == {
        "S": ("plan", "g=0 h=0 f=0"),
        "A": ("plan", "g=1 h=4 f=5"),
        "C": ("plan", "g=2 h=0 f=2"),
        "G": ("plan", "g=7 h=0 f=7"),
        "B": ("expanded", "g=1 h=0 f=1"),
        "D": ("frontier", "g=1 h=∞ f=∞"),
    }


def test_the_textbook_task_shows_its_very_sets():
    graph = Graph(recorded(strips.Progression(textbook())), ROOMY)
    assert [(box.heading, *box.lines) for box in graph.plan] == [
        ("", "(p) (q)"),
        ("(o1)", "(p) (q) (r)"),
        ("(o2)", "(p) (q) (r) (s)"),
    ]
    assert {box.lines[0] for box in graph.boxes.values() if box.depth == 1} == {
        "(p) (q) (r)",
        "(p) (q) (s)",
        "(m) (p) (q)",
    }


def test_regression_is_drawn_from_the_goal_and_driven_to_it():
    subject = recorded(strips.Regression(textbook()), "astar", "h3")
    graph = Graph(subject, ROOMY)
    assert graph.notes == [BACKWARD]
    assert [(box.heading, *box.lines, box.values) for box in graph.plan] == [
        ("", "(p) (q) (r) (s)", "g=0 h=2 f=2"),
        ("(o2)", "(p) (q) (r)", "g=1 h=1 f=2"),
        ("(o1)", "(p) (q)", "g=2 h=0 f=2"),
    ]
    data, _ = replay_data(subject)
    driven = [[data["names"][state], words[0]] for state, words in zip(data["planStates"], data["plan"], strict=True)]
    assert driven == [["(p) (q)", ""], ["(p) (q) (r)", "(o1)"], ["(p) (q) (r) (s)", "(o2)"]]


def test_a_wide_search_says_that_it_shows_only_part():
    graph = Graph(recorded(FunctionDomain(0, lambda n: range(1, 20), lambda n: n == 19), "bf"), ROOMY)
    assert graph.notes == ["Only part of the search is shown: 9 early states, and the plan."]
    assert 19 in graph.boxes


def test_a_long_plan_loses_its_middle_and_says_so():
    graph = Graph(Subject(Roads(), states=range(100)), ROOMY)
    assert [box.lines[0] for box in graph.plan] == [*map(str, range(11)), "… 81 states …", *map(str, range(92, 100))]
    assert graph.notes == ["The plan is shown without 81 of its states."]


def test_large_sets_are_labelled_by_how_they_differ():
    many = frozenset(range(100, 200))
    assert label_states(None, [many | {1}, many | {2}], [-1, 0]) == ([["1"], ["2"]], SHARED)
    labels, note = label_states(None, [many, many - {100} | {1}, frozenset({2})], [-1, 0, 1])
    assert (labels[1], labels[0][-1], note) == (["+1 −100"], "…", CHANGES)


@settings(max_examples=60)
@given(
    st.dictionaries(st.text("SGABCDEFHI", min_size=2, max_size=2), st.integers(0, 3), min_size=8, max_size=30),
    st.dictionaries(st.sampled_from("ABCDEF"), st.integers(0, 6)),
    st.sampled_from(["bf", "df", "astar", "idastar", "anytime", "beam"]),
)
def test_boxes_never_overlap_and_the_plan_is_linked(costs, estimates, strategy):
    subject = recorded(Roads(costs, estimates), strategy)
    graph = Graph(subject, ROOMY)
    lay_out(graph)
    assert graph.plan == [graph.boxes[state] for state in subject.states]
    assert sum(link.fate == "plan" for link in graph.links.values()) == len(subject.actions)
    for a, b in combinations(graph.boxes.values(), 2):
        assert abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > (a.height + b.height) / 2


def test_a_shortened_plan_is_not_given_the_g_of_the_longer_one():
    found = recorded(Roads({"SA": 1, "AG": 1}, {}))
    assert replay_data(found)[0]["plan"][-1] == ["to G", "2", "0", "2"]
    shortened = evolve(found, states=["S", "G"], actions=["to G"])
    assert replay_data(shortened)[0]["plan"][-1] == ["to G"]


def test_a_set_keeps_the_commas_in_its_strings_and_between_them():
    cities = frozenset({"Paris, France", "L'Aquila (Italy", "Oslo, Norway"})
    [lines], _ = label_states(None, [cities], [-1])
    assert " ".join(lines) == """"L'Aquila (Italy", 'Oslo, Norway', 'Paris, France'"""


def test_a_board_keeps_its_lines_and_wide_characters_count_twice():
    board = " X" + " ." * 15 + "\n  O"
    assert label_states(None, [board, "東" * 20], [-1, 0])[0] == [board.split("\n"), ["東" * 14, "東" * 6]]


def test_a_box_shows_the_action_and_the_g_of_one_path():
    roads = Roads({"SA": 1, "SB": 5, "AB": 1, "SG": 9}, {})
    roads.successors = lambda state: [(a + b, b, cost) for (a, b), cost in roads.costs.items() if a == state]
    box = Graph(recorded(roads, "uc"), ROOMY).boxes["B"]
    assert (box.heading, box.values) == ("↪ AB", "g=2 h=0 f=2")


def test_a_regression_without_a_plan_is_marked_and_shows_its_goal(tmp_path):
    problem = (EXAMPLES / "pddl/textbook/problem.pddl").read_text()
    (tmp_path / "p.pddl").write_text(problem[: problem.lower().index("(:init")] + "(:init (p)) (:goal (and (r) (s))))")
    task = strips.load(EXAMPLES / "pddl/textbook/domain.pddl", tmp_path / "p.pddl")
    graph = Graph(recorded(strips.Regression(task)), ROOMY)
    assert (graph.notes, [box.lines for box in graph.boxes.values()]) == ([BACKWARD_WITHOUT_PLAN], [["(r) (s)"]])


def test_a_link_goes_round_the_boxes_in_its_way():
    edges = {"SA": 1, "SF": 1, "AB": 1, "AC": 1, "BG": 1, "FC": 5, "FG": 9, "FS": 1, "CS": 1}
    lay_out(graph := Graph(recorded(Roads(edges, {}), "uc"), Capacity(30, 8, 48)))
    for x, y in (point for link in graph.links.values() for point in link.points[2:-2]):
        assert not any(
            abs(x - box.x) < box.width / 2 and abs(y - box.y) < box.height / 2 for box in graph.boxes.values()
        )
