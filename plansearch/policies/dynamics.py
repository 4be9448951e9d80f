"""Any domain, certain or not, through its public methods: what evaluating and simulating a policy go by."""

from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

from plansearch.engine.choices import Choices
from plansearch.errors import DomainError, InputError, InvalidPlan
from plansearch.problems.rules import Preserve, Rules, rules_of
from plansearch.problems.traits import Traits
from plansearch.problems.uncertain import has_outcomes
from plansearch.scene import describe
from plansearch.user_code.adapters import has_rewards
from plansearch.user_code.blame import blame_user, require_methods, users_code
from plansearch.user_code.outcomes import Border, PythonChoices
from plansearch.wording import brief

NO_ACTION: Any = object()
Outcome = tuple[float, Any, float]


class Dynamics:
    """`domain` from `start`, or else from its initial state. A reward is a negative cost."""

    def __init__(self, domain: Any, start: Any = None) -> None:
        if start is not None and isinstance(domain, Rules):  # a built-in domain checks a start, and has forms for it
            domain, start = domain.with_ends(start, None).domain, None
        self.domain, self.is_certain = domain, not has_outcomes(domain)
        moves = ["successors"] if self.is_certain and hasattr(domain, "successors") else ["actions", "outcomes"]
        require_methods(domain, *moves)
        self.discount, self.sign = _discount_of(domain), -1 if has_rewards(domain) else 1
        with users_code("initial_state()"):
            self.start = domain.initial_state() if start is None else start
        border = Border(_Certain(domain) if self.is_certain else domain)
        self.actions, self.outcomes = border.actions, border.outcomes

    def is_goal(self, state: Any) -> bool:
        try:
            return bool(self.domain.is_goal(state))
        except Exception as error:
            blame_user(error, f"is_goal(), at the state {brief(state)}")
            raise

    def chosen(self, choose: Mapping[Any, Any] | Callable[[Any], Any], state: Any) -> Any:
        """The domain's own action for what `choose` gives, which may be its name. It is not asked at a dead end."""
        if not (actions := self.actions(state)):
            return NO_ACTION
        try:
            given = choose.get(state, NO_ACTION) if isinstance(choose, Mapping) else choose(state)
        except Exception as error:
            blame_user(error, f"policy, at the state {brief(state)}")
            raise
        matches = [each for each in actions if each == given] or [each for each in actions if str(each) == given]
        if matches and self.outcomes(state, matches[0]):
            return matches[0]
        if given is None or given is NO_ACTION:
            return NO_ACTION
        raise InvalidPlan(f"the action {brief(given)} does not apply in the state {describe(self.domain, state)}")

    def is_dead_end(self, state: Any) -> bool:
        return not any(self.outcomes(state, action) for action in self.actions(state))

    def choices(self) -> tuple[Choices, Sequence[str]]:
        """The same rules as a search sees them, and the domain's notes."""
        rules = rules_of(self.domain)
        if self.is_certain:
            if rules.claims.why_not_mapped or rules.objective.value_at is None:
                raise InputError(
                    "a policy needs the best plan to be a cheapest path, and here it need not be; ask for a plan"
                )
            if Traits(self.domain).is_backward:
                raise InputError("a policy leads forward, but this domain is searched backward")
            return Choices(rules.space(Preserve.STATES)), rules.notes
        own = getattr(rules, "choices", None)
        is_misnamed = hasattr(self.domain, "gamma") and not hasattr(self.domain, "discount")
        notes = ["The domain has a `gamma`, but only a `discount` discounts."] if is_misnamed else []
        return own() if own else PythonChoices(self.domain), [*rules.notes, *notes]


class _Certain:
    """A domain's `successors` as actions that have one outcome each."""

    def __init__(self, domain: Any) -> None:
        self._successors, self.maximize = domain.successors, has_rewards(domain)

    def actions(self, state: Any) -> list[Any]:
        return [action for action, _, _ in self._successors(state)]

    def outcomes(self, state: Any, action: Any) -> list[Outcome]:
        named = [(1.0, child, cost) for name, child, cost in self._successors(state) if name == action]
        if any(child != named[0][1] for _, child, _ in named):
            raise DomainError(f"a policy cannot tell apart the actions called {brief(action)} in {brief(state)}")
        return sorted(named, key=lambda outcome: outcome[2], reverse=self.maximize)[:1]


def _discount_of(domain: Any) -> float:
    discount = getattr(domain, "discount", 1)
    if not (isinstance(discount, Real) and 0 < float(discount) <= 1):
        raise DomainError(f"a discount is a number above 0 and at most 1, not {brief(discount)}")
    return float(discount)
