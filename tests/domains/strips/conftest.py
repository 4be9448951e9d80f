import pytest

from plansearch.domains.strips.domain import TaskDomain
from plansearch.domains.strips.explaining import explanation


@pytest.fixture(scope="module")
def unexplained():
    """Many random tasks have no plan, and saying why would take most of a test's time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TaskDomain, "explain", lambda self, proof: iter(()))
        yield


@pytest.fixture
def only_counted_work(monkeypatch):
    """The search for repairs is not cut short by a busy machine."""
    monkeypatch.setattr(explanation, "LEAST_SECONDS", 1000)
