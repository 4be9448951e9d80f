"""`policy`: from a domain to a proved policy.

A strategy only proposes. The proof has two sides: the model's values bound every policy from below (`model.py`,
`settling.py`), and the proposed policy is evaluated afresh from the domain's own methods (`walk.py`). If the two
do not meet in each state of the policy, the model is solved with more care.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from typing import Any, NamedTuple

from attrs import evolve, fields

from plansearch.engine.limits.budget import MEGABYTE, Budget
from plansearch.errors import InputError
from plansearch.policies.codes import FIRST_STATE, FRINGE, NONE
from plansearch.policies.dynamics import NO_ACTION, Dynamics
from plansearch.policies.improvement import GainingCycle
from plansearch.policies.lao import Lao
from plansearch.policies.lrtdp import Lrtdp
from plansearch.policies.model import Estimate, Model
from plansearch.policies.policy import Policy
from plansearch.policies.settling import CARES, Care, Settling, Solution
from plansearch.policies.trace import Trace
from plansearch.policies.verdict import Verdict
from plansearch.policies.walk import Walk
from plansearch.problems.heuristics import BLIND, HeuristicChoice, resolve_heuristic
from plansearch.problems.traits import Traits
from plansearch.protocols import Action, Domain, State, StochasticDomain
from plansearch.runs.options import Limits, Options
from plansearch.runs.report import STOPS, stop_of
from plansearch.scene import describe
from plansearch.view.terminal.text import statistics
from plansearch.wording import brief, did_you_mean

RESIDUAL = 1e-9  # a share of each value, at which a heuristic search proposes its policy
ROUGH = 1e-3  # and the share that will do without a proof
FAST_WEIGHT = 3.0
DEAR = 1e8  # an estimate that puts a state last, and still leaves the digits for a step's cost
UNKNOWN = -1e100  # and one for rewards without a bound
EVERYTHING = 1 << 62


class Method(NamedTuple):
    """A heuristic `search` may back up each edge of the model `patience` times. Then the model is solved as a whole.

    Without a search, all states are expanded first. `step` is what the trace calls a step of the search.
    """

    name: str
    summary: str
    search: Callable[[Model], Lao | Lrtdp] | None = None
    step: str = ""
    patience: int = 0


DEFAULT = Method("lao*, then vi", "lao* while it pays; then more states at once, and vi", Lao, "pass", 20)
METHODS = {
    "vi": Method("vi", "value iteration on all reachable states"),
    "pi": Method("pi", "policy iteration on all reachable states"),
    "lao*": Method("lao*", "expand the fringe of the best policy, and back up its states", Lao, "pass", 2000),
    "lrtdp": Method("lrtdp", "trials along the best policy, which label states as solved", Lrtdp, "trial", 2000),
}
ALIASES = {"laostar": "lao*", "lao": "lao*"}
STRATEGIES = {name: method.summary for name, method in METHODS.items()}


def policy(
    domain: StochasticDomain[State, Action] | Domain[State, Action],
    strategy: str | None = None,
    heuristic: HeuristicChoice | None = None,
    *,
    start: State | None = None,
    fast: bool = False,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    max_expansions: int | None = None,
    verbose: int = 0,
) -> Policy[State, Action]:
    """The policy with the highest chance to reach a goal, and of those the best expected total of the runs that do.

    With a `discount` on the domain, only the expected discounted total counts. `strategy` is "vi", "pi", "lao*" or
    "lrtdp". `fast` takes any policy with the highest chance. The other arguments are those of `search`; a limit gives
    the best policy so far.

    >>> from plansearch import FunctionDomain
    >>> dict(policy(FunctionDomain(1, lambda n: [n + 1, 3 * n], lambda n: n == 10)))
    {1: 3, 3: 9, 9: 10}
    """
    limits: Limits = {"time_limit": time_limit, "memory_limit": memory_limit, "max_expansions": max_expansions}
    options = Options(strategy=strategy, heuristic=heuristic, fast=fast, verbose=verbose, **limits)
    with Budget(time_limit, memory_limit) as budget:
        return find_policy(domain, options, budget, start)


def find_policy(domain: Any, options: Options, budget: Budget, start: Any = None) -> Policy[Any, Any]:
    """`policy`, under a budget that is already the current one."""
    for name in "weight", "width", "max_cost":
        if getattr(options, name) != getattr(fields(Options), name).default:
            raise InputError(f"{name.replace('_', ' ')} is for a plan, but this problem's answer is a policy")
    method, solver, stop = _method(options), None, None
    verdict = Verdict(method.name, options, budget)
    try:
        solver = Solver(Dynamics(domain, start), method, options, verdict)
        solver.solve()
    except STOPS as error:
        stop = stop_of(error, budget)
    if stop and solver:
        with _grace(budget):
            solver.salvage()
        dynamics, solver = solver.dynamics, None
        verdict.release_model()
        if method is DEFAULT and not options.fast and not verdict.has_best_chance:
            with _grace(budget):
                verdict.offer(_fast_walk(dynamics, options, verdict, budget))
    with Budget(detached=True):
        found = verdict.policy(stop)
    if options.verbose:
        print(statistics(found), file=sys.stderr)
    return found


class Solver:
    """Grows a model until its best policy avoids the fringe, and hands what it finds to the `verdict`."""

    def __init__(self, dynamics: Dynamics, method: Method, options: Options, verdict: Verdict) -> None:
        self.dynamics, self._method, self._verdict, self._is_fast = dynamics, method, verdict, options.fast
        domain, has_rewards = dynamics.domain, dynamics.sign < 0
        choices, notes = dynamics.choices()
        fast = getattr(domain, "fast_heuristic", None) if options.fast else None
        heuristic = verdict.heuristic = resolve_heuristic(Traits(domain), options.heuristic or fast)
        estimate, weight = None, FAST_WEIGHT if options.fast and not has_rewards else 1.0
        floor = DEAR if options.fast else UNKNOWN if has_rewards else 0.0  # under `fast`, any way to a goal will do
        if heuristic is not BLIND:
            infinite = floor if dynamics.discount < 1 else inf if heuristic.safe else DEAR
            estimate = Estimate(heuristic.build(domain, choices.space), weight, UNKNOWN, infinite, heuristic.batched)
        self.model = model = Model(choices, dynamics.discount, estimate, floor, verdict.statistics)
        model.begin(choices.space.encode(dynamics.start))
        self._is_optimistic = heuristic.admissible and not options.fast  # whether the model's values are bounds
        self._audited = None if heuristic.built_in else estimate
        self._is_breadth_first = method is DEFAULT and heuristic is BLIND
        if self._is_breadth_first:
            verdict.strategy = "widening vi"
        self._trace = Trace(domain, model, options.verbose) if options.verbose > 1 else None
        is_known = heuristic.admissible and estimate is not None and not (options.fast and dynamics.discount < 1)
        verdict.open(dynamics, model, notes, self._start_value() / weight if is_known else -inf if has_rewards else 0.0)

    def solve(self) -> None:
        model = self.model
        if self._method.search is None or self._start_value() <= UNKNOWN:
            model.expand_oldest(EVERYTHING)
        while not (self._search() and self._accepts(None)):
            self._widen()
            for care in CARES:
                solution = self._settle(care)
                if solution is None or model.reaches_fringe():
                    break
                if self._accepts(solution):
                    return
            else:
                self._verdict.doubt()
                return

    def salvage(self) -> None:
        """After a limit: offer the policy as it stands, and the best one among the explored states."""
        self._verdict.offer(self._evaluated()[0])
        if self.model.goal_count or self.dynamics.discount < 1:
            Settling(self.model, Care(1e-7, CARES[0].tie), None).solve(trusts_fringe=False, breaks_ties=False)
            self._verdict.offer(self._evaluated()[0])

    def _search(self) -> bool:
        """Returns whether the search has a policy to propose. It knows only of policies that are sure to succeed."""
        model, method = self.model, self._method
        if method.search is None or self._is_breadth_first:
            return False
        search = Lao(model, dives=True) if self._is_fast and method is DEFAULT else method.search(model)
        is_done = False
        while not is_done and self._start_value() < inf and model.work <= method.patience * model.target.size + 20_000:
            is_done = search.step(ROUGH if self._is_fast else RESIDUAL)
            if self._is_optimistic and self._start_value() < inf:
                self._verdict.bound_if_sure = self._start_value()
            if self._trace:
                self._trace.step(method.step)
        return is_done and self._start_value() < inf

    def _widen(self) -> None:
        """Expand the fringe of the best policy, and enough else that solving the whole model again will pay."""
        model, counts = self.model, self._verdict.statistics
        if self._is_breadth_first:
            model.expand_oldest(3 * counts.expanded + 256)
            # Go on while no goal is in sight, or while a shrinking fringe says that the end may be.
            before, needs_goal = model.fringe_size + 1, self.dynamics.discount == 1
            while model.fringe_size and (model.fringe_size < before or (needs_goal and not model.goal_count)):
                before = model.fringe_size
                model.expand_oldest(counts.expanded // 4)
            return
        share = 1 if self._method is DEFAULT or self._start_value() == inf else 8
        enough = counts.expanded + counts.expanded // share + 1
        for node in model.reached():
            if model.kind.items[node] == FRINGE:
                model.expand(node)
        model.expand_oldest(enough - counts.expanded)

    def _settle(self, care: Care) -> Solution | None:
        """None if it cannot be told yet whether a goal lies beyond a cycle that gains."""
        model = self.model
        settling = Settling(model, care, self._trace, by_policies=self._method.name == "pi")
        try:
            solution = settling.solve() if model.fringe_size else _settled(self.dynamics, settling, model)
        except GainingCycle:
            model.expand_oldest(EVERYTHING)
            return None
        self._verdict.success_bound, cost = solution.of(model.start)
        if self._is_optimistic and solution.success is None:
            self._verdict.bound_if_sure = cost
        return solution

    def _accepts(self, solution: Solution | None) -> bool:
        """Evaluate the model's policy, and hold it against `solution`, or else against the values of a search."""
        walk, nodes = self._evaluated()
        bounds = solution or Solution(None, self.model.value.to_array())
        if self._audited is not None and self._is_optimistic and self.model.fringe_size:
            estimate = self._audited.of
            self._is_optimistic = not self._verdict.disproves(walk, lambda state: estimate(nodes[state] - FIRST_STATE))
        is_bound = self._is_optimistic or (solution is not None and not self.model.fringe_size)
        # Without a bound, a search's own word is all there is. A fast one need not even be near it.
        is_enough = self._is_fast or (solution is None and not is_bound) or bounds.rests_on_rounding
        return self._verdict.judge(walk, lambda state: bounds.of(nodes[state]), is_bound, is_enough)

    def _evaluated(self) -> tuple[Walk, dict[Any, int]]:
        """The model's policy, and the node of each of its states."""
        model, choices = self.model, self.model.choices
        reached = [node for node in model.reached() if node >= FIRST_STATE]
        nodes = dict(zip(choices.space.decode_path([node - FIRST_STATE for node in reached]), reached, strict=True))

        def choose(state: Any) -> Any:
            if (node := nodes.get(state)) is None or (action := model.best_action(node)) == NONE:
                return NO_ACTION
            return choices.label(node - FIRST_STATE, action)

        return Walk(self.dynamics, choose), nodes

    def _start_value(self) -> float:
        return self.model.value.items[self.model.start]


def _fast_walk(dynamics: Dynamics, options: Options, verdict: Verdict, budget: Budget) -> Walk | None:
    options = evolve(options, fast=True, verbose=0)
    other = Verdict("", options, budget)
    other.statistics = verdict.statistics  # and so the limit on expansions
    Solver(dynamics, DEFAULT, options, other).solve()
    return other.walk


@contextmanager
def _grace(spent: Budget) -> Iterator[None]:
    """A little more time and memory, for a block that may fail."""
    megabytes = 1.03 * spent.max_bytes / MEGABYTE if spent.max_bytes > 0 else None
    with suppress(*STOPS, GainingCycle, InputError), Budget(0.25 + spent.elapsed() / 25, megabytes, detached=True):
        yield


def _settled(dynamics: Dynamics, settling: Settling, model: Model) -> Solution:
    try:
        return settling.solve()
    except GainingCycle as cycle:
        state = describe(dynamics.domain, model.choices.space.decode(cycle.args[0] - FIRST_STATE))
        raise InputError(
            f"there is no best policy: a cycle through the state {state} gains reward, and a goal can be reached "
            "from it; give the domain a discount below 1"
        ) from None


def _method(options: Options) -> Method:
    if options.strategy is None:
        return DEFAULT
    name = str(options.strategy).lower()
    if (method := METHODS.get(ALIASES.get(name, name))) is None:
        choices = f"choose from {', '.join(METHODS)}, or leave it out"
        raise InputError(f"a policy has no strategy {brief(options.strategy)} ({choices}){did_you_mean(name, METHODS)}")
    return method
