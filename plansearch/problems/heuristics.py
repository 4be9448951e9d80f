"""Heuristics: what is known about each, and how a name or a function becomes one."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from math import inf
from operator import methodcaller
from types import MethodType
from typing import Any, ParamSpec, TypeVar

from attrs import field, frozen

from plansearch.engine.space import Evaluator, Space
from plansearch.errors import InputError
from plansearch.problems.rules import space_of
from plansearch.problems.traits import Traits
from plansearch.user_code.adapters import PythonEvaluator, RewardEvaluator, has_rewards, with_extras
from plansearch.user_code.batches import BatchEvaluator, call_on_batch
from plansearch.user_code.loading import is_reference, load_reference
from plansearch.wording import did_you_mean

Parameters = ParamSpec("Parameters")
Estimate = TypeVar("Estimate")


def _no_work(space: Space) -> float:
    return 0


@frozen(cache_hash=True)
class Heuristic:
    """A named heuristic and its claims. `build(domain, space)` makes its evaluator.

    Admissible means never above the true cost, and safe means infinite only at dead ends. One that is
    path-dependent may give a state different values on different paths, so it cannot be checked.
    """

    name: str
    summary: str
    build: Callable[[Any, Any], Evaluator] = field(repr=False)
    admissible: bool = False
    consistent: bool = False
    safe: bool = field()
    path_dependent: bool = False
    two_stage: bool = False  # whether its evaluator has a cheap `bound`, so that A* can put off `evaluate`
    batched: bool = False  # whether its evaluator gains from `prefetch`
    aliases: tuple[str, ...] = ()
    function: Callable[..., float] | None = field(default=None, repr=False)  # the same as a plain function
    built_in: bool = True  # false for a user's function, which sees decoded states
    # Searches that take turns count their work by these: about the nanoseconds of one estimate, and of `build`.
    work: Callable[[Any], float] = field(default=methodcaller("work_per_step"), repr=False)
    setup_work: Callable[[Any], float] = field(default=_no_work, repr=False)
    first_bound: Callable[[Any], float] | None = field(default=None, repr=False)  # of the space, before `build`

    @safe.default
    def _safe_if_admissible(self) -> bool:
        return self.admissible


HeuristicChoice = str | Heuristic | Callable[..., Any]


def _blind(domain: Any, space: Space) -> Evaluator:
    return RewardEvaluator(None, space) if has_rewards(domain) else Evaluator()


BLIND = Heuristic("blind", "0 everywhere", _blind, admissible=True, consistent=True, work=_no_work)


def admissible(function: Callable[Parameters, Estimate]) -> Callable[Parameters, Estimate]:
    """Promise that a heuristic never exceeds the true cost, so that A* may call its plans optimal.

    Under `maximize`, the promise is that it never falls short of the reward still to come.

    The promise is also trusted for "unsolvable": an infinite estimate prunes the state. Test it first with
    `plansearch check`.
    """

    return _marked(function, "admissible")


def batched(function: Callable[Parameters, Estimate]) -> Callable[Parameters, Estimate]:
    """Mark a heuristic that takes a list of states and returns as many numbers, as NumPy and networks do best."""
    return _marked(function, "batched")


def _marked(function: Callable[Parameters, Estimate], mark: str) -> Callable[Parameters, Estimate]:
    @wraps(function)
    def marked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Estimate:
        return function(*arguments, **keywords)

    marked.__dict__[mark] = True
    return marked


def _unmarked(function: Any) -> Any:
    """`function` without the wrappers of `_marked`, each of which costs a call."""
    if isinstance(function, MethodType):
        return MethodType(_unmarked(function.__func__), function.__self__)
    is_marked = getattr(function, "__globals__", None) is globals() and hasattr(function, "__wrapped__")
    return _unmarked(function.__wrapped__) if is_marked else function


def estimator(domain: Any, heuristic: HeuristicChoice | None = None) -> Callable[[Any], float]:
    """Any heuristic of `domain` as a function of the state: `estimator(track, "nmoves")(state)`."""
    space = space_of(domain)
    evaluator = resolve_heuristic(Traits(domain), heuristic).build(domain, space)
    sign = -1 if has_rewards(domain) else 1
    return lambda state: 0.0 + sign * evaluator.evaluate(space.encode(state), -1, -1)


def resolve_heuristic(traits: Traits, choice: HeuristicChoice | None = None) -> Heuristic:
    """The heuristic meant by a name, `FILE.py:NAME` or a function; by default the domain's own."""
    if choice is None:
        return first_that_applies(traits, traits.default_heuristics)
    if isinstance(choice, str):
        if not is_reference(choice):
            return _look_up(choice, traits)
        choice = load_reference(choice)
    if isinstance(choice, Heuristic):
        return choice
    if not callable(choice):
        advice = "; pass its method `get`" * isinstance(choice, Mapping)
        raise InputError(f"a heuristic is a name or a function, not a {type(choice).__name__}{advice}")
    known = (heuristic for heuristic in named_heuristics(traits) if heuristic.function is choice)
    return next(known, None) or from_function(choice)


def applies(heuristic: Heuristic, traits: Traits) -> bool:
    """Whether a heuristic that was chosen for the domain's own ends still aims at those of `traits`."""
    rules = traits.rules
    if heuristic.built_in:
        return rules.ends.built_ins_apply or heuristic is BLIND
    return not rules.ends.has_new_target or heuristic.function is rules.ends.aimed_heuristic


def first_that_applies(traits: Traits, choices: Iterable[HeuristicChoice | None]) -> Heuristic:
    """Of heuristics that the domain itself has chosen; `blind` if none does."""
    for choice in choices:
        if choice and applies(heuristic := resolve_heuristic(traits, choice), traits):
            return heuristic
    return BLIND


def named_heuristics(traits: Traits) -> list[Heuristic]:
    """The `heuristics` of a domain or a plugin, which may be plain functions, and `blind`."""
    listed = [item for item in traits.heuristics if isinstance(item, Heuristic) or callable(item)]
    named = [item if isinstance(item, Heuristic) else from_function(item) for item in listed]
    return [*(each for each in named if not each.built_in or applies(each, traits)), BLIND]


def from_function(function: Callable[..., float]) -> Heuristic:
    """A user's `h(state)`, `h(state, domain)` or, where the domain allows, `h(state, finish, walls)`."""
    marked, required = getattr(function, "admissible", False) is True, _required_parameters(function)

    def build(domain: Any, space: Space) -> Evaluator:
        # A negative estimate at a goal would let A* stop early, and 0 is admissible too.
        extras, floor = _extras(function, required, domain), 0.0 if marked and not has_rewards(domain) else -inf
        evaluator: Evaluator
        if _is_batched(function):
            evaluator = BatchEvaluator(with_extras(function, extras), space, floor)
        else:
            compiled = space.compiled(function, extras, floor)
            evaluator = compiled or PythonEvaluator(with_extras(_unmarked(function), extras), space, floor)
        return RewardEvaluator(evaluator, space) if has_rewards(domain) else evaluator

    name = getattr(function, "__name__", type(function).__name__)
    summary = (function.__doc__ or "").strip().partition("\n")[0]
    return Heuristic(
        name, summary, build, admissible=marked, batched=_is_batched(function), function=function, built_in=False
    )


def bind(function: Callable[..., float], domain: Any) -> Callable[[Any], float]:
    """`function` as a function of the state alone. The forms differ in their number of required parameters."""
    bound = with_extras(function, extra_arguments(function, domain))
    return (lambda state: call_on_batch(bound, [state])[0]) if _is_batched(function) else bound


def _is_batched(function: Callable[..., float]) -> bool:
    return getattr(function, "batched", False) is True


def extra_arguments(function: Callable[..., float], domain: Any) -> tuple[Any, ...]:
    """What `function` takes after the state."""
    return _extras(function, _required_parameters(function), domain)


def _extras(function: Callable[..., float], required: int, domain: Any) -> tuple[Any, ...]:
    if required == 1:
        return ()
    extras = (domain,) if required == 2 else Traits(domain).heuristic_arguments
    if required != 1 + len(extras):
        name = getattr(function, "__name__", "function")
        raise InputError(f"the heuristic {name} has {required} parameters; write h(state) or h(state, domain)")
    return tuple(extras)


def _required_parameters(function: Callable[..., float]) -> int:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # some functions written in C have no signature
        return 1
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return max(sum(each.default is each.empty for each in positional), min(len(parameters), 1))


def _look_up(name: str, traits: Traits) -> Heuristic:
    """A domain's `refusals` say, by name, why a heuristic that it knows does not fit the problem."""
    heuristics = named_heuristics(traits)
    by_name = {key.lower(): each for each in heuristics for key in (each.name, *each.aliases)}
    if name.lower() in by_name:
        return by_name[name.lower()]
    choices = ", ".join(each.name for each in heuristics)
    if name.lower() in traits.refusals:
        raise InputError(f"{traits.refusals[name.lower()]} (this problem takes {choices}, or FILE.py:NAME)")
    if not traits.rules.ends.built_ins_apply:
        raise InputError(f"for this goal there is no heuristic {name} (choose from {choices}, or pass a function)")
    hint = did_you_mean(name.lower(), by_name)
    raise InputError(f"this problem has no heuristic {name} (it takes {choices}, or FILE.py:NAME){hint}")
