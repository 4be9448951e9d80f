"""Pictures of all optimal plans."""

import networkx as nx

from plansearch import FunctionDomain, optimal_plans
from plansearch.view.graph import selection
from plansearch.view.graph.selection import Capacity, Graph
from plansearch.view.replay.data import replay_data
from plansearch.view.subject import subject_of
from tests.view.samples import Roads, track

ROOMY = Capacity(states=30, row=8, plan=20)


def picture_of(domain):
    return subject_of(optimal_plans(domain))


def lattice(side):
    def steps(at):
        return [each for each in [(at[0] + 1, at[1]), (at[0], at[1] + 1)] if max(each) <= side]

    return FunctionDomain((0, 0), steps, lambda at: at == (side, side))


def shown(graph):
    states = {box: state for state, box in graph.boxes.items()}
    return nx.DiGraph((states[source], states[target]) for source, target in graph.links)


def test_a_graph_shows_every_plan():
    subject = picture_of(lattice(4))
    graph = Graph(subject, ROOMY)
    assert (subject.caption, graph.notes) == ("70 optimal plans of cost 8.", [])
    assert len(list(nx.all_simple_paths(shown(graph), (0, 0), (4, 4)))) == 70


def test_a_graph_that_lacks_room_shows_only_whole_plans(monkeypatch):
    monkeypatch.setattr(selection, "MOST_OPTIMAL_STATES", 12)
    graph = Graph(picture_of(lattice(6)), ROOMY)
    assert 13 < len(graph.boxes) <= 25
    assert graph.notes == [f"{49 - len(graph.boxes)} of the 49 states on optimal plans are not shown."]
    assert [state for state, ways_on in shown(graph).out_degree if not ways_on] == [(6, 6)]


def test_parallel_actions_and_free_cycles_are_shown():
    roads = Roads({"SA": 1, "SB": 1, "AB": 0, "BA": 0, "AG": 1, "BG": 1}, {})
    by_road = roads.successors
    roads.successors = lambda state: by_road(state) + [("fly", "A", 1)] * (state == "S")
    graph = Graph(picture_of(roads), ROOMY)
    assert {a + b for a, b in shown(graph).edges} == set(roads.costs)
    assert graph.boxes["A"].heading == "to A, fly"


def test_a_track_shows_the_moves_of_every_plan():
    plans = optimal_plans(track("bend"))
    moves = {(*a[0], *b[0]) for a, b in plans.graph.edges() if a[0] != b[0]}
    assert set(map(tuple, replay_data(subject_of(plans))[0]["scene"]["optimal"])) == moves


def test_without_a_plan_the_verdict_is_drawn():
    assert picture_of(Roads({"SA": 1})).caption.startswith("Unsolvable")
