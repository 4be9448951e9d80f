"""From the words of a command line to a result: the part of `solve` that `bench` shares."""

import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from inspect import signature
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from attrs import evolve, field, frozen

from plansearch.engine.limits.budget import Budget, LimitReached, current
from plansearch.errors import InputError, InvalidPlan, LimitError
from plansearch.plugins import DomainPlugin, Referee, load_plugin, read_options
from plansearch.problems.heuristics import bind
from plansearch.problems.uncertain import has_outcomes, is_uncertain
from plansearch.protocols import Domain
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.runs.report import STOPS, stop_of, unread
from plansearch.searching import load_and_search
from plansearch.strategies import named_strategies
from plansearch.user_code.blame import users_code
from plansearch.user_code.loading import is_reference, load_reference

if TYPE_CHECKING:
    from plansearch.policies.policy import Policy

Answer: TypeAlias = "Result[Any, Any] | Policy[Any, Any]"
ALARM_SECONDS = 0.25


@frozen
class Problem:
    """A problem as typed: a plugin's name or `FILE.py:NAME`, its inputs, and its options by name."""

    domain: str
    inputs: tuple[str, ...] = ()
    options: Mapping[str, str] = field(factory=dict)
    jit: bool = field(default=False, kw_only=True)

    def load(self) -> Any:
        """Read the problem."""
        if self.jit:
            from plansearch.native import jit

            return jit(evolve(self, jit=False).load())
        if is_reference(self.domain):
            return self._load_users_domain()
        keywords = self.keywords()
        return load_plugin(self.domain).load(*self.inputs, **keywords)

    def referee(self) -> Any:
        """The plugin's object with `validate(actions)`; None if it has no such short cut."""
        if not is_reference(self.domain) and isinstance(plugin := load_plugin(self.domain), Referee):
            keywords = self.keywords()
            return plugin.referee(*self.inputs, **keywords)
        return None

    def keywords(self) -> dict[str, Any]:
        """The options as the plugin takes them, after checking the number of inputs."""
        plugin = load_plugin(self.domain)
        if not _fewest_inputs(plugin) <= len(self.inputs) <= len(plugin.inputs):
            given = " ".join(self.inputs) or "nothing"
            raise InputError(f"{self.domain} takes {' '.join(plugin.inputs) or 'no inputs'}, but got {given}")
        return read_options(plugin.options, self.options)

    def _load_users_domain(self) -> Any:
        """An instance as it is; a class or a function is called with the inputs, as strings."""
        found = load_reference(self.domain)
        if callable(found) and (isinstance(found, type) or not isinstance(found, Domain)):
            with users_code(f"call of {self.domain}"):
                return found(*self.inputs)
        if self.inputs:
            raise InputError(f"{self.domain} is an instance, so it takes no inputs such as {self.inputs[0]}")
        return found


def _fewest_inputs(plugin: DomainPlugin) -> int:
    """The last ones may be left out if `load` has defaults for them, as when one PDDL file holds the problem too."""
    parameters = list(signature(plugin.load).parameters.values())[: len(plugin.inputs)]
    return len(plugin.inputs) - sum(each.default is not each.empty for each in parameters)


class _NeedsPolicy(BaseException):
    """Takes a problem that has been read out of the search for a plan, with the limits that are already running."""

    def __init__(self, domain: Any) -> None:
        self.domain, self.budget = domain, cast(Budget, current())


def solve(
    problem: Problem,
    options: Options,
    *,
    only_plan: str = "",
    only_policy: str = "",
    given: str | None = None,
    a_star_is_default: bool = False,
) -> Answer:
    """Read a problem and find its plan or its policy, under limits that hold even if a user's code never returns.

    `only_policy` names an option that was given and makes no sense for a plan, and `only_plan` one that makes none for
    a policy. With `given`, `FILE.py:NAME`, that policy is evaluated, and none is searched for. With
    `a_star_is_default`, "a*" means the default for a policy.
    """

    def load() -> Any:
        domain = problem.load()
        if is_uncertain(domain) or given or is_for_policies(options.strategy) or (only_policy and has_outcomes(domain)):
            if only_plan:
                raise InputError(f"{only_plan} is for plans, but here the answer is a policy; --plan-file saves that")
            raise _NeedsPolicy(domain)
        if only_policy:
            raise InputError(f"{only_policy} is for a policy, but this problem's actions are certain")
        return domain

    try:
        try:
            return load_and_search(load, options, alarm)
        except _NeedsPolicy as found:
            domain, budget = found.domain, found.budget
        strategy = None if a_star_is_default and options.strategy == "a*" else options.strategy
        return _policy(
            domain, evolve(options, strategy=strategy, observers=(), on_plan=None, progress=None), budget, given
        )
    except SystemExit as error:  # exit code 0 would say "solved"
        with users_code("call of exit()"):
            raise RuntimeError("the search was ended from within").with_traceback(error.__traceback__) from None


def is_for_policies(strategy: object) -> bool:
    """Whether this is the name of a strategy of `policy`."""
    for_plans = [name for method in named_strategies().values() for name in (method.name, *method.aliases)]
    if not isinstance(strategy, str) or strategy.lower() in for_plans:  # they need not wait for the import
        return False
    from plansearch.policies.solving import ALIASES, STRATEGIES

    return strategy.lower() in STRATEGIES | ALIASES


def is_discounted(domain: Any) -> bool:
    """If so, only a policy's value counts, and not its chance to reach a goal."""
    return bool(getattr(domain, "discount", 1) < 1)


def _policy(domain: Any, options: Options, budget: Budget, given: str | None) -> Answer:
    from plansearch.policies.solving import find_policy

    try:
        with budget, alarm(budget):
            return _evaluated(domain, given, options) if given else find_policy(domain, options, budget)
    except STOPS as error:
        return unread(stop_of(error, budget), options, budget)


def _evaluated(domain: Any, reference: str, options: Options) -> Answer:
    from plansearch.policies.evaluation import evaluate

    choose = load_reference(reference)
    try:
        found = evaluate(
            domain, bind(choose, domain) if callable(choose) else choose, max_expansions=options.max_expansions
        )
    except InvalidPlan as error:
        raise InputError(str(error)) from None
    except LimitError as error:
        raise LimitReached(error.status) from None
    if found.value is None:
        return evolve(found.policy, status=Status.INCOMPLETE, notes=("The policy never reaches a goal.",))
    return found.policy


@contextmanager
def alarm(budget: Budget, also: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Enforce `budget` from a timer signal, where there are signals. A library call must not take that over.

    The timer calls `also` too, which may raise `LimitReached`.
    """
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        active = current()
        while active is not None and active is not budget:
            active = active.outer
        if active is not None:  # work under a detached budget, such as making the report, is left alone
            budget.enforce()
            also()

    previous = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, ALARM_SECONDS, ALARM_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
