"""What is recorded of one run."""

from collections.abc import Mapping, Sequence

from attrs import field, frozen

from plansearch.problems.objective import Objective
from plansearch.result import Status
from plansearch.user_code.blame import failure_line
from plansearch.wording import number

BAD_INPUT, ERROR, CRASHED, KILLED = FAILURES = ("bad-input", "error", "crashed", "killed")
LIMITS = ("time_limit", "memory_limit", "max_expansions")  # those that `search` takes
SETTINGS = (*LIMITS, "cpu_limit", "cold_start", "jit")  # what all the runs of an experiment share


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
    value: float | None = field()
    bound: float | None = field()
    gap: float | None = field()
    maximize: bool = field()
    is_policy: bool = False
    success: float | None = None
    plansearch: str = ""
    problem_key: str
    configuration_key: str

    # The rows of earlier releases lack these.
    @value.default
    def _metric_or_cost(self) -> float | None:
        return self.metric if self.metric_sense else self.cost

    @bound.default
    def _bound_on_cost(self) -> float | None:
        return self.value if self.optimal else None if self.metric_sense else self.lower_bound

    @gap.default
    def _gap_of_optimum(self) -> float | None:
        return 0 if self.optimal else None

    @maximize.default
    def _sense_of_metric(self) -> bool:
        return self.metric_sense == "maximize"

    @property
    def key(self) -> tuple[str, str]:
        """The run's identity: digests of all that it depends on."""
        return self.problem_key, self.configuration_key

    @property
    def solved(self) -> bool:
        """Whether the run ended with its answer. One that a limit ended has not, though it may have a plan."""
        return self.status == Status.SOLVED

    @property
    def has_plan(self) -> bool:
        """Whether the run found a plan or a policy, however it ended."""
        return self.cost is not None or self.value is not None

    @property
    def loss(self) -> float:
        """The value, with the sign that makes less better."""
        return Objective(maximize=self.maximize).loss(self.value)

    @property
    def worth(self) -> str:
        """The value, in words."""
        if self.is_policy:
            return ("" if self.success is None else f"success {number(self.success)} and ") + f"value {self.value:.8g}"
        is_metric = self.metric_sense or (self.metric is not None and self.value != self.cost)
        name = "metric" if is_metric else "reward" if self.maximize else "cost"
        return f"{name} {'undefined' if self.value is None else number(self.value)}"

    @property
    def failed(self) -> bool:
        """Whether the run broke down, as opposed to ending with an answer or at a limit."""
        return self.status in FAILURES

    @property
    def cause(self) -> str:
        """A failure in one line: of a traceback, the exception and where it was raised."""
        return f"{self.status}: {failure_line(self.message)}"
