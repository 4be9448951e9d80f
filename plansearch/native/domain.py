"""`jit`: a user's domain, searched as machine code."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from importlib.util import find_spec
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast

from plansearch.engine.space import Space
from plansearch.errors import DomainError, InputError
from plansearch.native.equality import Equality
from plansearch.native.objects import Objects
from plansearch.native.plain import Plain
from plansearch.native.routine import Role, Routine
from plansearch.native.space import BackwardSpace, NativeSpace
from plansearch.native.states import Form
from plansearch.problems.goals import Goal, doubts_about, goal_test_of, read_goal
from plansearch.problems.heuristics import extra_arguments
from plansearch.problems.rules import Ends, Preserve, PythonRules, Rules, rules_of
from plansearch.problems.uncertain import has_outcomes, is_uncertain
from plansearch.result import Plan, Repair, Stats
from plansearch.user_code.blame import users_code
from plansearch.wording import brief

if TYPE_CHECKING:
    from plansearch.engine.choices import Choices
    from plansearch.native.compiling import Compiled

SomeDomain = TypeVar("SomeDomain")
INSTALL = 'jit needs llvmlite: in the folder of plansearch, run pip install ".[jit]"'
MAX_REMEMBERED = 32  # functions; each query may bring a new goal


def jit(domain: SomeDomain) -> SomeDomain:
    """`domain`, to be searched as machine code. It gives the same answers, many times sooner.

    Its methods are compiled now, or read from the cache. What cannot be compiled raises a `DomainError` with each
    line. docs/jit.md says what the methods may use.
    """
    if isinstance(domain, Jitted):
        return domain
    if not isinstance(rules := rules_of(domain), PythonRules):
        raise InputError(f"jit is for a domain written in Python; {type(domain).__name__} is compiled already")
    if not is_uncertain(domain):
        rules.space(Preserve.STATES)  # says so if it is no domain
    if find_spec("llvmlite") is None:
        raise InputError(INSTALL)
    compiler = Compiler(domain)
    spaces: list[Any] = [compiler.rules().choices().space] if has_outcomes(domain) else []
    spaces += [] if is_uncertain(domain) else [compiler.rules().space(Preserve.STATES)]
    heuristic = getattr(domain, "heuristic", None)
    for space in spaces:
        space.dominance()
        if callable(heuristic) and getattr(heuristic, "batched", False) is not True:
            space.routines.heuristic(heuristic, extra_arguments(heuristic, domain))
    return cast(SomeDomain, compiler.stand_in())


class Jitted:
    """A stand-in with all attributes of the user's domain, whose own methods stay Python."""

    __slots__ = ("__wrapped__", "compiled_rules")

    def __init__(self, compiler: "Compiler") -> None:
        object.__setattr__(self, "__wrapped__", compiler.domain)
        object.__setattr__(self, "compiled_rules", compiler.rules)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self.__wrapped__, name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return jit, (self.__wrapped__,)

    def __repr__(self) -> str:
        return f"jit({self.__wrapped__!r})"


@lru_cache
def _stand_in_class(kind: type) -> type[Jitted]:
    """It has the members of `kind`: from Python 3.12 on, a protocol does not ask `__getattr__`."""
    members = {name: property(attrgetter(f"__wrapped__.{name}")) for name in dir(kind) if not name.startswith("_")}
    return type(kind.__name__, (Jitted,), {**members, "__slots__": ()})


class Compiler:
    """The compiled functions of one domain. Each is translated again only when something that it reads has changed."""

    def __init__(self, domain: Any) -> None:
        self.domain = domain
        self.objects = Objects()
        self._compiled: dict[object, Compiled] = {}

    @cached_property
    def of_outcomes(self) -> "Compiler":
        from plansearch.native.flattening import Flattened

        return Compiler(Flattened(self.domain))

    def stand_in(self) -> Jitted:
        kind: type = type(self.domain)
        return _stand_in_class(kind)(self)

    def rules(self) -> "NativeRules":
        return NativeRules(self, None, None)

    def compiled(self, role: Role, function: Any, form: Form, extras: tuple[Any, ...] = ()) -> "Compiled":
        from plansearch.native.compiling import Compiled

        # The user's objects need not be hashable, and each `Compiled` keeps its own alive.
        parts = getattr(function, "__func__", function), getattr(function, "__self__", None), *extras
        key = role, form.kind, *map(id, parts)
        if key not in self._compiled or not self._compiled[key].is_current():
            if len(self._compiled) > MAX_REMEMBERED:
                self._compiled.clear()
            self._compiled[key] = Compiled(role, function, extras, form)
        return self._compiled[key]


class Routines:
    """The routines of one space. Only its edges and the domain's own goal test must compile.

    For the others there is None if they do not, and they run as Python. `notes` gets a function for each, to say so.
    """

    def __init__(
        self, compiler: Compiler, plain: Plain, notes: list[Callable[[], list[str]]], goal: Goal = None
    ) -> None:
        self._compiler, self.plain, self._notes, self._goal = compiler, plain, notes, goal
        self.form = Form.of([plain.initial_state()], compiler.objects)
        self._given = self.form.kind
        self.is_in_use = False  # whether a heuristic or a dominance relies on the form

    def require_compiled(self) -> None:
        """This settles the form. The errors of both methods are raised together."""
        errors: list[InputError] = []
        try:
            self._settle([self.plain.start()])
            if self._successors.makes_unknown:  # only examples tell what a helper in Python gives
                self.form = Form.of(self.plain.first_states(), self.form.objects, self._given)
                self._settle([])
        except DomainError as error:
            errors += error.errors
        try:
            if self._goal is None:
                self._goal_test = self._compiler.compiled(Role.IS_GOAL, self.plain.goal_test, self.form)
        except DomainError as error:
            errors += error.errors
        if errors:
            raise DomainError.of(list({str(error): error for error in errors}.values()))

    def widen_for_going_back(self, goals: list[Any]) -> None:
        """The goals, and what `predecessors` makes, may be of other classes than the states that lie ahead."""
        self._settle(goals)
        while (backward := self._predecessors()) and backward.made.kind != self.form.kind:
            self.form = backward.made
            self._settle([])
        self._given = self.form.kind
        self.require_compiled()

    def _settle(self, states: list[Any]) -> None:
        form = Form.of([each for each in states if self.form.words(each) is None], self.form.objects, self.form.kind)
        self._successors = self._compiler.compiled(Role.SUCCESSORS, self.plain.domain.successors, form)
        self.form = self._successors.made

    def _predecessors(self) -> "Compiled | None":
        function = getattr(self.plain.domain, "predecessors", None)
        return self._compiler.compiled(Role.PREDECESSORS, function, self.form) if callable(function) else None

    @property
    def has_open_order(self) -> bool:
        """Whether the successors may come in another order than in Python."""
        return self._successors.has_open_order

    def successors(self) -> Routine:
        return self._routine(self._successors)

    def predecessors(self) -> Routine | None:
        compiled = self._predecessors()
        return self._routine(compiled) if compiled and compiled.made.kind == self.form.kind else None

    def equality(self, form: Form) -> Equality | None:
        from plansearch.native.library.entries import digest_of, equals_other

        routines = (self._compiler.compiled(Role.HEURISTIC, each, form).routine() for each in (digest_of, equals_other))
        return Equality(form, *routines) if form.is_ambiguous else None

    def goal_test(self) -> Routine | None:
        if self._goal is None:
            return self._routine(self._goal_test)
        compiled = self._if_possible(Role.IS_GOAL, self._goal) if callable(self._goal) else None
        return None if compiled is None else self._routine(compiled)

    def heuristic(self, function: Any, extras: tuple[Any, ...]) -> Routine | None:
        extras = tuple(each.__wrapped__ if isinstance(each, Jitted) else each for each in extras)
        compiled = self._if_possible(Role.HEURISTIC, function, extras)
        return None if compiled is None else self._routine(compiled)

    def dominance(self) -> tuple[Routine, Form] | None:
        """With the form of its keys."""
        function = getattr(self.plain.domain, "dominance", None)
        if not callable(function) or (compiled := self._if_possible(Role.DOMINANCE, function)) is None:
            return None
        routine = self._routine(compiled)
        return None if routine.is_order_sensitive else (routine, compiled.made)

    def _routine(self, compiled: "Compiled") -> Routine:
        routine = compiled.routine()
        self._notes.append(routine.notes)
        return routine

    def _if_possible(self, role: Role, function: Any, extras: tuple[Any, ...] = ()) -> "Compiled | None":
        self.is_in_use |= role is not Role.IS_GOAL
        try:
            return self._compiler.compiled(role, function, self.form, extras)
        except DomainError as error:
            name = getattr(function, "__name__", None) or brief(function)
            notes = [f"{name} runs as Python: {each}." for each in error.errors]
            self._notes.append(lambda: notes)
            return None


class NativeRules(Rules):
    def __init__(self, compiler: Compiler, start: Any, goal: Goal) -> None:
        self._compiler, self.ends = compiler, Ends(start, goal, built_ins_apply=goal is None)
        self._notes: list[Callable[[], list[str]]] = []
        self.plain = Plain(compiler.domain, start, goal_test_of(goal))

    @property
    def domain(self) -> Any:
        return self._compiler.stand_in()

    @property
    def notes(self) -> Sequence[str]:
        return list(dict.fromkeys(note for notes in self._notes for note in notes()))

    def space(self, preserve: Preserve, earlier: Space | None = None) -> Space:
        self._notes = []
        self.plain = Plain(self._compiler.domain, self.ends.start, goal_test_of(self.ends.goal))
        routines = Routines(self._compiler, self.plain, self._notes, self.ends.goal)
        routines.require_compiled()
        return NativeSpace(routines)

    def choices(self) -> "Choices":
        """The domain's `actions` and `outcomes`, for a policy."""
        from plansearch.native.choices import NativeChoices

        rules = self._compiler.of_outcomes.rules()
        space, self._notes = rules.space(Preserve.STATES), rules._notes
        return NativeChoices(space, self._compiler.domain)

    def with_ends(self, start: Any, goal: Any) -> Rules:
        goal = self.ends.goal if goal is None else read_goal(goal, self._compiler.domain)
        return NativeRules(self._compiler, self.ends.start if start is None else start, goal)

    def backward_space(self, space: Any) -> Space | None:
        routines = space.routines
        if not (space.size() or routines.is_in_use):
            with users_code("goal_states()"):
                goals: Any = self.ends.goal or (getattr(self.plain.domain, "goal_states", None) or list)()
                examples = [] if callable(goals) else list(goals)
            routines.widen_for_going_back(examples)
            space.__init__(routines)
        return (routine := routines.predecessors()) and BackwardSpace(space, routine)

    def verify(self, plan: Plan) -> None:
        """Its steps were replayed as they got their names."""
        self.plain.require_goal(plan.states[-1])

    def explain(self, proof: Stats) -> Iterator[str | Repair]:
        return doubts_about(self.ends.goal, self._compiler.domain)
