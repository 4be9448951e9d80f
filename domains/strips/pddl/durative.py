"""Reading durative actions."""

from collections.abc import Iterator

from attrs import evolve

from .declarations import read_name, read_parameters
from .expressions import DURATION
from .formulas import FormulaReader, Scope, conjunct_places
from .lifted import TRUE, Action, And, Comparison, Condition, DurativeAction, Effect, Forall
from .sections import keyword_places
from .syntax import TIMES, Fault, Form, sketch

PARTS = (":parameters", ":duration", ":condition", ":effect")
START, END, OVER_ALL = "start", "end", "all"
DURATION_FORM = "(= ?duration EXPRESSION), or the same with <= or >="


def read_durative_action(form: Form, formulas: FormulaReader) -> DurativeAction:
    name = read_name(form, 1, "an action")
    places = keyword_places(form, PARTS)
    if ":duration" not in places:
        raise Fault(f"the action {name} has no :duration {DURATION_FORM}", form)
    listed = form.form(places[":parameters"], "variables in parentheses") if ":parameters" in places else Form()
    parameters = read_parameters(listed, 0, formulas.domain.types)
    scope = {parameter.name: parameter for parameter in parameters}
    duration = tuple(_bound(*place, scope, formulas) for place in conjunct_places(form, places[":duration"]))
    with formulas.knowing(DURATION):
        conditions = list(_conditions(form, places[":condition"], scope, formulas)) if ":condition" in places else []
        effects = list(_effects(form, places[":effect"], scope, Effect(()), formulas)) if ":effect" in places else []

    def needed(time: str) -> Condition:
        return And(tuple(condition for when, condition in conditions if when == time))

    def event(time: str) -> Action:
        done = tuple(effect for when, effect in effects if when == time)
        return Action(name, parameters, needed(time), done, line=form.line)

    return DurativeAction(name, parameters, duration, event(START), needed(OVER_ALL), event(END), line=form.line)


def _bound(parent: Form, index: int, scope: Scope, formulas: FormulaReader) -> Comparison:
    form = parent.form(index, DURATION_FORM)
    if _time_of(form) == START:
        return _bound(form, 2, scope, formulas)
    if _time_of(form):
        raise Fault("a duration that is constrained at end is not supported", form)
    if len(form) != 3 or form.head not in ("=", "<=", ">=") or form[1] != DURATION[0]:
        raise parent.unexpected(index, DURATION_FORM)
    return Comparison(form.head, DURATION, formulas.expression(form, 2, scope), line=form.line)


def _conditions(parent: Form, index: int, scope: Scope, formulas: FormulaReader) -> Iterator[tuple[str, Condition]]:
    """Each part of a condition, with its time."""
    for holder, place in conjunct_places(parent, index):
        with holder.source.recovering():
            form = holder.form(place, "a condition in parentheses")
            if time := _time_of(form):
                yield time, formulas.condition(form, 2, scope)
            elif form.head == "forall":
                form.require_length(3, "(forall (VARIABLES) CONDITION)")
                parameters, inner = formulas.quantify(form, scope)
                yield from ((time, Forall(parameters, body)) for time, body in _conditions(form, 2, inner, formulas))
            elif form.head == "preference":
                raise Fault("preferences are not supported", form)
            else:
                raise Fault(f"say when {sketch(form)} must hold: (at start ...), (over all ...) or (at end ...)", form)


def _effects(
    parent: Form, index: int, scope: Scope, guard: Effect, formulas: FormulaReader, tested: str = ""
) -> Iterator[tuple[str, Effect]]:
    """Each part of an effect, with its time. `tested` is the time of the condition of `guard`."""
    for holder, place in conjunct_places(parent, index):
        with holder.source.recovering():
            form = holder.form(place, "an effect in parentheses")
            time = _time_of(form)
            if time in (START, END):
                if tested not in ("", time):
                    raise Fault("an effect whose condition is for another time is not supported", form)
                yield from ((time, effect) for effect in formulas.effects(form, 2, scope, guard))
            elif form.head == "forall":
                form.require_length(3, "(forall (VARIABLES) EFFECT)")
                parameters, inner = formulas.quantify(form, scope)
                wider = evolve(guard, parameters=guard.parameters + parameters)
                yield from _effects(form, 2, inner, wider, formulas, tested)
            elif form.head == "when":
                form.require_length(3, "(when CONDITION EFFECT)")
                parts = list(_conditions(form, 1, scope, formulas))
                times = {tested, *(time for time, _ in parts)} - {""}
                if len(times) > 1:
                    raise Fault("an effect whose condition is for another time is not supported", form)
                both = And((*[guard.condition] * (guard.condition != TRUE), *(part for _, part in parts)))
                yield from _effects(form, 2, scope, evolve(guard, condition=both), formulas, "".join(times))
            elif form.head in ("increase", "decrease") and _has_word(form, "#t"):
                raise Fault("continuous effects (#t) are not supported", form)
            else:
                raise Fault(f"say when {sketch(form)} takes effect: (at start ...) or (at end ...)", form)


def _time_of(form: Form) -> str:
    """The time that the form is about, if it is one such as `(at start ...)`."""
    if tuple(form[:2]) not in TIMES or all(isinstance(item, str) for item in form):
        return ""
    if len(form) != 3:
        raise Fault(f"{form[0]} {form[1]} takes one condition or effect; put (and ...) around several", form)
    return str(form[1])


def _has_word(form: Form, word: str) -> bool:
    return any(item == word if isinstance(item, str) else _has_word(item, word) for item in form)
