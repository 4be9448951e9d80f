import pytest

from plansearch.domains.strips.domain import TaskDomain


@pytest.fixture(scope="module")
def unexplained():
    """Many random tasks have no plan, and saying why would take most of a test's time."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TaskDomain, "explain", lambda self, proof: iter(()))
        yield
