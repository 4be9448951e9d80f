"""Heuristics: what is known about each, and how a name or a function becomes one."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from math import inf
from typing import Any, ParamSpec, TypeVar

from attrs import field, frozen

from plansearch.engine.space import Evaluator, Space
from plansearch.errors import InputError
from plansearch.user_code.adapters import PythonEvaluator
from plansearch.user_code.loading import is_reference, load_reference
from plansearch.wording import brief, did_you_mean

Parameters = ParamSpec("Parameters")
Estimate = TypeVar("Estimate")


@frozen
class Heuristic:
    """A named heuristic and its claims. `build(domain, space)` makes the evaluator for one search.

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
    aliases: tuple[str, ...] = ()
    function: Callable[..., float] | None = field(default=None, repr=False)  # the same as a plain function
    built_in: bool = True  # false for a user's function, which sees decoded states

    @safe.default
    def _safe_if_admissible(self) -> bool:
        return self.admissible


HeuristicChoice = str | Heuristic | Callable[..., float]
BLIND = Heuristic("blind", "0 everywhere", lambda domain, space: Evaluator(), admissible=True, consistent=True)


def admissible(function: Callable[Parameters, Estimate]) -> Callable[Parameters, Estimate]:
    """Promise that a heuristic never exceeds the true cost, so that A* may call its plans optimal.

    The promise is also trusted for "unsolvable": an infinite estimate prunes the state. Test it first with
    `plansearch check`.
    """

    @wraps(function)
    def marked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Estimate:
        return function(*arguments, **keywords)

    marked.__dict__["admissible"] = True
    return marked


def resolve_heuristic(domain: Any, choice: HeuristicChoice | None = None) -> Heuristic:
    """The heuristic meant by a name, `FILE.py:NAME` or a function; by default the domain's own."""
    if choice is None:
        choice = getattr(domain, "heuristic", None) or getattr(domain, "default_heuristic", BLIND)
    if isinstance(choice, str):
        if not is_reference(choice):
            return _look_up(choice, named_heuristics(domain), getattr(domain, "refusals", {}))
        choice = load_reference(choice)
    if isinstance(choice, Heuristic):
        return choice
    if not callable(choice):
        raise InputError(f"a heuristic is a name or a function, not {brief(choice)}")
    known = (heuristic for heuristic in named_heuristics(domain) if heuristic.function is choice)
    return next(known, None) or from_function(choice)


def named_heuristics(owner: object) -> list[Heuristic]:
    """The `heuristics` of a domain or a plugin, which may be plain functions, and `blind`."""
    listed = getattr(owner, "heuristics", ())
    # On a user's domain the name may stand for something else: a table of estimates, say.
    usable = (
        [item for item in listed if isinstance(item, Heuristic) or callable(item)]
        if isinstance(listed, Iterable)
        else []
    )
    return [*(item if isinstance(item, Heuristic) else from_function(item) for item in usable), BLIND]


def from_function(function: Callable[..., float]) -> Heuristic:
    """A user's `h(state)`, `h(state, domain)` or, where the domain allows, `h(state, finish, walls)`."""
    marked = getattr(function, "admissible", False) is True

    def build(domain: Any, space: Space) -> Evaluator:
        # A negative estimate at a goal would let A* stop early, and 0 is admissible too.
        return PythonEvaluator(bind(function, domain), space, 0.0 if marked else -inf)

    name = getattr(function, "__name__", type(function).__name__)
    summary = (inspect.getdoc(function) or "").partition("\n")[0]
    return Heuristic(name, summary, build, admissible=marked, function=function, built_in=False)


def bind(function: Callable[..., float], domain: Any) -> Callable[[Any], float]:
    """`function` as a function of the state alone. The forms differ in their number of required parameters."""
    required = _required_parameters(function)
    if required == 1:
        return function
    extras = (domain,) if required == 2 else getattr(domain, "heuristic_arguments", ())
    if required != 1 + len(extras):
        name = getattr(function, "__name__", "function")
        raise InputError(f"the heuristic {name} has {required} parameters; write h(state) or h(state, domain)")
    return lambda state: function(state, *extras)


def _required_parameters(function: Callable[..., float]) -> int:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # some functions written in C have no signature
        return 1
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return max(sum(each.default is each.empty for each in positional), min(len(parameters), 1))


def _look_up(name: str, heuristics: list[Heuristic], refusals: Mapping[str, str]) -> Heuristic:
    """A domain's `refusals` say, by name, why a heuristic that it knows does not fit the problem."""
    by_name = {key.lower(): each for each in heuristics for key in (each.name, *each.aliases)}
    if name.lower() in by_name:
        return by_name[name.lower()]
    choices = ", ".join(each.name for each in heuristics)
    if name.lower() in refusals:
        raise InputError(f"{refusals[name.lower()]} (this problem takes {choices}, or FILE.py:NAME)")
    hint = did_you_mean(name.lower(), by_name)
    raise InputError(f"this problem has no heuristic {name} (it takes {choices}, or FILE.py:NAME){hint}")
