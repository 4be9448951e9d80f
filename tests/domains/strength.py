"""The counts that each domain's `test_strength.py` pins. A weaker heuristic or a lost pruning changes them."""

from plansearch import search


def counts(domain):
    """Cost, expansions and evaluations: of the default, and of `--fast`."""
    results = search(domain), search(domain, fast=True)
    assert results[0].optimal
    return [(round(each.cost, 6), each.stats.expanded, each.stats.evaluated) for each in results]
