import pytest

from plansearch import EventKind, FunctionDomain, search
from plansearch.view import recording as limits
from plansearch.view.recording import Recording
from plansearch.view.subject import TWO_SIDED
from tests.view.samples import Roads, cafe, recorded, track


def fates(recording):
    edges = (edge for edge in recording.edges if edge.kind is not EventKind.EXPANDED and not edge.is_root)
    return [(edge.parent + edge.state, edge.fate) for edge in edges]


def test_each_edge_gets_its_fate():
    assert fates(recorded(Roads(), "astar").recording) == [
        ("SA", "expanded"),
        ("SB", "expanded"),
        ("SD", "frontier"),
        ("BC", "expanded"),
        ("BS", "discarded"),
        ("CG", "discarded"),
        ("AC", "reopened"),
        ("CG", "frontier"),
    ]


@pytest.mark.parametrize("strategy", ["bf", "df", "astar", "idastar", "anytime"])
def test_a_long_search_in_the_plane_is_thinned_evenly(monkeypatch, strategy):
    monkeypatch.setattr(limits, "MAX_EDGES", 100)
    recording = recorded(track("dead-end"), strategy, "nmoves", max_expansions=1500).recording
    expansions = [edge.born for edge in recording.edges if edge.kind is EventKind.EXPANDED]
    assert recording.stride > 1
    assert expansions == list(range(1, recording.expansions + 1, recording.stride))
    assert len(recording._waiting) <= len(recording.edges) <= 100 + limits.MAX_EDGES_PER_EXPANSION


def test_thinning_leaves_no_expanded_state_on_the_frontier_and_no_tile_out(monkeypatch):
    whole = recorded(cafe(), "uc").recording
    monkeypatch.setattr(limits, "MAX_EDGES", 100)
    thin = recorded(cafe(), "uc").recording
    assert thin.cells == whole.cells
    assert [(edge.state, edge.fate, edge.left) for edge in thin.edges] == [
        (edge.state, edge.fate, edge.left) for edge in whole.edges if edge.born == 0 or edge.born % thin.stride == 1
    ]


def test_of_a_graph_only_the_opening_and_the_plan_are_kept():
    recording = recorded(FunctionDomain(0, lambda n: [n + 1], lambda n: n == 2000), "bf").recording
    assert recording.is_cut
    assert len({edge.state for edge in recording.edges}) == limits.MAX_GRAPH_STATES
    assert [edge.state for edge in recording.solution] == list(range(2001))


def test_a_recording_holds_the_last_plan_of_the_last_search():
    recording = Recording()
    search(Roads(), observer=recording)
    plans = []
    result = search(track("bend"), "anytime", "edist", observer=recording, on_plan=plans.append)
    assert plans[0].cost > result.cost
    assert [edge.state for edge in recording.solution] == result.states
    assert recording.expansions == result.stats.expanded


def test_what_a_beam_drops_leaves_the_frontier():
    roads = Roads({"SA": 1, "SB": 2, "AC": 1, "BG": 1}, {})
    recording = recorded(roads, "beam", width=1).recording
    assert fates(recording) == [("SA", "expanded"), ("SB", "discarded"), ("AC", "expanded")]
    assert [edge.left for edge in recording.edges if edge.state == "B"] == [2]


def test_the_goals_side_of_a_bidirectional_search_is_explained_and_is_no_new_round():
    subject = recorded(cafe(), "bidirectional")
    assert (subject.recording.restarts, subject.caption.split("\n")[1]) == ([], TWO_SIDED)


def test_both_halves_of_a_bidirectional_plan_have_their_true_h():
    subject = recorded(cafe(), "bidirectional", "turns")
    firsts = [recorded(cafe(), None, "turns", start=edge.state).solution[0] for edge in subject.solution[::5]]
    assert [edge.h for edge in subject.solution[::5]] == [edge.h for edge in firsts]
