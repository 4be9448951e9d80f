"""What is recorded of one run."""

from collections.abc import Mapping, Sequence
from math import inf

from attrs import field, frozen

from plansearch.user_code.blame import failure_line
from plansearch.wording import number

BAD_INPUT, ERROR, CRASHED, KILLED = FAILURES = ("bad-input", "error", "crashed", "killed")


@frozen(kw_only=True)
class Row:
    """One run. docs/bench.md explains each field; those that a run did not live to report are None.

    Stored rows must open in every later release: add fields with defaults, and never change one's meaning.
    """

    problem: str
    configuration: str
    status: str
    cost: float | None = None
    optimal: bool = False
    lower_bound: float | None = None
    steps: int | None = None
    expanded: int | None = None
    generated: int | None = None
    reopened: int | None = None
    evaluated: int | None = None
    stored: int | None = None
    setup_seconds: float | None = None
    search_seconds: float | None = None
    wall_seconds: float | None = None
    cpu_seconds: float | None = None
    peak_memory_mb: float | None = None
    message: str = ""
    domain: str = ""
    inputs: Sequence[str] = field(factory=list)
    options: Mapping[str, str] = field(factory=dict)
    strategy: str | None = None
    heuristic: str | None = None
    time_limit: float | None = None
    cpu_limit: float | None = None
    memory_limit: float | None = None
    max_expansions: int | None = None
    cold_start: bool = False
    jit: bool = False
    stated_cost: str | None = None
    metric: float | None = None
    metric_sense: str = ""
    plansearch: str = ""
    problem_key: str
    configuration_key: str

    @property
    def key(self) -> tuple[str, str]:
        """The run's identity: digests of all that it depends on."""
        return self.problem_key, self.configuration_key

    @property
    def solved(self) -> bool:
        """Whether the run found a plan."""
        return self.cost is not None

    @property
    def loss(self) -> float:
        """What ranks the plans of one problem, least first: the cost, or the metric where that decides."""
        value = self.metric if self.metric_sense else self.cost
        return inf if value is None else -value if self.metric_sense == "maximize" else value

    @property
    def worth(self) -> str:
        """The figure that ranks its plan, in words."""
        value, name = (self.metric, "metric") if self.metric_sense else (self.cost, "cost")
        return f"{name} {'undefined' if value is None else number(value)}"

    @property
    def failed(self) -> bool:
        """Whether the run broke down, as opposed to ending with an answer or at a limit."""
        return self.status in FAILURES

    @property
    def cause(self) -> str:
        """A failure in one line: of a traceback, the exception and where it was raised."""
        return f"{self.status}: {failure_line(self.message)}"
