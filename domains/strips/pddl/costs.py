"""What a plan is charged: PPDDL's `(reward)`, totals, and `total-cost`.

What a step takes from the reward is a cost, so the rest of the planner knows only `total-cost`. Where actions only add
fixed amounts to that, they become `Action.costs`, which keep a task classical.
"""

from collections.abc import Mapping, Sequence

from attrs import evolve

from plansearch.engine.limits import budget

from .atoms import Atom, atom_text
from .expressions import ADDITIVE, REWARD, TOTAL_COST, TOTAL_TIME, Arithmetic, Expression, Number, terms_in
from .formulas import MAX_COST
from .lifted import MINIMIZE_COST, Action, Assignment, LiftedProblem, Metric
from .rewriting import map_assignments
from .syntax import Fault, Form, sketch

MAXIMIZE_REWARD = Metric(REWARD, maximize=True)

Amounts = Sequence[tuple[Assignment, Form]]
"""Assignments, each with its text."""


def with_costs(problem: LiftedProblem, amounts: Amounts, value_forms: Mapping[Atom, Form]) -> LiftedProblem:
    """`amounts` and `value_forms` have the text of each assignment and initial value, for errors."""
    problem, amounts = _with_rewards_as_costs(problem, amounts)
    problem = _with_totals_at_zero(problem)
    problem = evolve(problem, notes=(*problem.notes, *_what_counts(problem)))
    if not _is_used(TOTAL_COST, problem):
        return problem
    is_plain = _only_adds_up(problem) and TOTAL_COST not in problem.terms_read()
    if is_plain or problem.domain.is_uncertain:
        _check_amounts(problem, amounts, value_forms)
    if is_plain:
        problem = evolve(problem, domain=evolve(problem.domain, actions=tuple(map(_priced, problem.domain.actions))))
    return _declaring(TOTAL_COST, problem)


def _is_used(term: Atom, problem: LiftedProblem) -> bool:
    asked = problem.metric.terms() if problem.metric else []
    return term in problem.values or term in (*asked, *_targets(problem), *problem.terms_read())


def _declaring(term: Atom, problem: LiftedProblem) -> LiftedProblem:
    """The problem with a function that needs no declaration, and starts at 0 unless `:init` says otherwise."""
    domain = evolve(problem.domain, functions={term[0]: (), **problem.domain.functions})
    return evolve(problem, domain=domain, values={term: 0, **problem.values})


def _with_rewards_as_costs(problem: LiftedProblem, amounts: Amounts) -> tuple[LiftedProblem, Amounts]:
    """The problem and its assignments without the reward, or else with it as a function like any other."""
    domain, metric = problem.domain, problem.metric
    if not _is_used(REWARD, problem) or (REWARD[0] in domain.functions and not domain.is_uncertain):
        return problem, amounts
    rewards = [(one, form) for one, form in amounts if one.target == REWARD]
    gains = [form for one, form in rewards if any(cost < 0 for cost in _possible_costs(one, problem))]
    if (
        problem.is_temporal
        or (gains and not domain.is_uncertain)
        or (metric and REWARD in metric.terms() and metric != MAXIMIZE_REWARD)
        or not problem.terms_read().isdisjoint([REWARD, TOTAL_COST])
        or any(one.operator not in ADDITIVE for one, _ in rewards)
    ):
        return _declaring(REWARD, problem), amounts
    is_asked = metric == MAXIMIZE_REWARD
    is_cost = is_asked and any(cost > 0 for one, _ in rewards for cost in _possible_costs(one, problem))
    if is_cost and gains:
        raise Fault("this adds to the reward, which is not supported beside uncertain effects and costs", gains[0])
    dropped = (REWARD, TOTAL_COST) if is_asked else (REWARD,)

    def change(one: Assignment) -> Assignment | None:
        if is_cost and one.target == REWARD:
            return evolve(one, operator="increase", target=TOTAL_COST, value=_taken(one))
        return None if one.target in dropped else one

    domain = evolve(
        domain,
        actions=tuple(map_assignments(action, change) for action in domain.actions),
        functions={name: places for name, places in domain.functions.items() if name != REWARD[0]},
    )
    problem = evolve(
        problem,
        domain=domain,
        values={term: value for term, value in problem.values.items() if term not in dropped},
        metric=MINIMIZE_COST if is_cost else None if is_asked else metric,
    )
    if rewards and problem.metric is None:
        cause = "No action takes from the reward" if is_asked else "The problem has no (:metric maximize (reward))"
        problem = evolve(problem, notes=(*problem.notes, f"{cause}, so each step counts 1, and rewards do not count."))
    return problem, [(changed, form) for one, form in amounts if (changed := change(one))]


def _taken(reward: Assignment) -> Expression:
    if reward.operator == "decrease":
        return reward.value
    return -reward.value if isinstance(reward.value, Number) else Arithmetic("-", (0, reward.value))


def _possible_costs(reward: Assignment, problem: LiftedProblem) -> list[Number]:
    """What an assignment may take from the reward. An amount that is not a static value counts as positive."""
    amount = reward.value
    amounts = [amount if isinstance(amount, Number) else 1]
    if isinstance(amount, tuple) and amount[0] not in problem.domain.changing_functions():
        amounts = [value for term, value in problem.values.items() if term[0] == amount[0]]
    return [value if reward.operator == "decrease" else -value for value in amounts]


def _with_totals_at_zero(problem: LiftedProblem) -> LiftedProblem:
    """A total is a function that actions only add to, and that nothing but a metric reads. It needs no first value."""
    assignments = list(problem.assignments())
    totals = {one.target[0] for one in assignments}
    totals -= {one.target[0] for one in assignments if one.operator not in ADDITIVE}
    totals -= {term[0] for term in (*problem.terms_read(), TOTAL_COST)}
    zeros = {}
    for term in (term for name in sorted(totals) for term in problem.terms_of(name)):
        budget.tick()
        if term not in problem.values:
            zeros[term] = 0
    names = dict.fromkeys(term[0] for term in zeros)
    notes = [f"The total {name} starts at 0 where :init gives it no value." for name in names]
    return evolve(problem, values={**problem.values, **zeros}, notes=(*problem.notes, *notes))


def _what_counts(problem: LiftedProblem) -> list[str]:
    """A note where the actions' costs and the metric do not meet."""
    changed = _targets(problem)
    if problem.metric is None:
        counted = "the makespan counts" if problem.is_temporal else "each step counts 1"
        unused = f"The actions have costs, but the problem has no (:metric minimize (total-cost)), so {counted}."
        return [unused] if TOTAL_COST in changed else []
    terms = problem.metric.terms()
    if TOTAL_TIME in terms or not {term[0] for term in changed}.isdisjoint(term[0] for term in terms):
        return []
    names = " or ".join(map(atom_text, terms)) or "it"
    return [f"The problem has a :metric, but no action changes {names}, so every plan costs 0."]


def _only_adds_up(problem: LiftedProblem) -> bool:
    """Whether all that happens to `total-cost` is that actions add a number or a static function's value."""
    changing = problem.domain.changing_functions()
    is_plain = problem.metric in (None, MINIMIZE_COST) and not problem.is_temporal
    return is_plain and all(
        (one.operator, effect.is_plain, effect.branches) == ("increase", True, ())
        and not isinstance(one.value, Arithmetic)
        and changing.isdisjoint(term[0] for term in terms_in(one.value))
        for action in problem.domain.actions
        for effect in action.effects
        for one in effect.assignments
        if one.target == TOTAL_COST
    )


def _check_amounts(problem: LiftedProblem, amounts: Amounts, value_forms: Mapping[Atom, Form]) -> None:
    costs = [(one.value, form) for one, form in amounts if one.target == TOTAL_COST]
    prices = {cost[0] for cost, _ in costs if isinstance(cost, tuple)}
    costs += [(problem.values[term], form) for term, form in value_forms.items() if term[0] in prices]
    for cost, form in costs:
        if isinstance(cost, Number) and not 0 <= cost <= MAX_COST:
            cause = f"a cost must be between 0 and {MAX_COST:,}, but this is {sketch(form[2])}"
            form.source.report(Fault(cause, form, 2))


def _priced(action: Action) -> Action:
    added = [one.value for one in action.assignments if one.target == TOTAL_COST]
    unpriced = map_assignments(action, lambda one: None if one.target == TOTAL_COST else one)
    return evolve(unpriced, costs=tuple(cost for cost in added if not isinstance(cost, Arithmetic)))


def _targets(problem: LiftedProblem) -> set[Atom]:
    return {one.target for one in problem.assignments()}
