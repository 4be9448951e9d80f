"""Reading a domain and a problem. `:requirements` is ignored: what a file uses is what counts."""

from collections.abc import Collection

from attrs import evolve

from plansearch.errors import InputError

from .atoms import Atom, atom_text
from .declarations import read_functions, read_name, read_objects, read_parameters, read_predicates, read_types, unknown
from .formulas import FormulaReader, is_total_cost, read_cost, read_number
from .hints import NEEDS_AND
from .lifted import TRUE, Action, Domain, Problem, Rule
from .strata import self_negating, stratify
from .syntax import Fault, Form, locating, parse, sketch

MAX_STRATA = 30
SECTIONS = {
    "domain": (":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":derived"),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length"),
}
REPEATABLE = (":action", ":derived")
ACTION_PARTS = (":parameters", ":precondition", ":effect")
UNSUPPORTED = {
    ":durative-action": "durative actions (:durative-action) are not supported",
    ":process": "processes (:process) are not supported",
    ":event": "events (:event) are not supported",
    ":constraints": "trajectory constraints (:constraints) are not supported",
    ":task": "hierarchical tasks (:task) are not supported",
    ":method": "hierarchical tasks (:method) are not supported",
    ":htn": "hierarchical tasks (:htn) are not supported",
    ":axiom": ":axiom is not supported; write (:derived (PREDICATE VARIABLES) CONDITION)",
    ":vars": ":vars is not supported; move these variables to :parameters",
}


class Definition:
    """The name and the sections of `(define (KIND NAME) ...)`. Sections may come in any order."""

    def __init__(self, text: str, kind: str) -> None:
        self.form = _only_definition(parse(text), kind)
        header = self.form.form(1, f"({kind} NAME)")
        if header.head != kind and header.head in SECTIONS:
            cause = f"this file defines a {header.head}, but a {kind} was expected"
            raise Fault(f"{cause}; give the domain file first, then the problem file", header)
        if header.head != kind or len(header) != 2:
            raise self.form.unexpected(1, f"({kind} NAME)")
        self.name = header.word(1, f"the name of the {kind}")
        self.sections: dict[str, list[Form]] = {keyword: [] for keyword in SECTIONS[kind]}
        for index in range(2, len(self.form)):
            section = self.form.form(index, "a section in parentheses")
            keyword = _keyword(section, 0, "section", self.sections)
            if self.sections[keyword] and keyword not in REPEATABLE:
                raise Fault(f"there is a second {keyword} section; merge the two", section)
            self.sections[keyword].append(section)

    def section(self, keyword: str) -> Form:
        """The section of that name, which is empty if the file has none."""
        return self.sections[keyword][0] if self.sections[keyword] else Form()


def read_domain(text: str) -> Domain:
    """The domain in a PDDL text. Raises `InputError` with the line and the column of the first fault."""
    with locating(text):
        definition = Definition(text, "domain")
        types = read_types(definition.section(":types"))
        domain = Domain(
            definition.name,
            read_predicates(definition.section(":predicates"), types),
            actions=(),
            functions=read_functions(definition.section(":functions"), types),
            types=types,
            constants=read_objects(definition.section(":constants"), types, {}),
        )
        rules = definition.sections[":derived"]
        derived = {rule.form(1, "a predicate such as (above ?x ?y)").head for rule in rules}
        formulas = FormulaReader(domain, domain.constants, derived)
        actions: dict[str, Action] = {}
        for form in definition.sections[":action"]:
            action = _read_action(form, domain, formulas)
            if actions.setdefault(action.name, action) is not action:
                raise Fault(f"there is a second action named {action.name}", form, 1)
        return evolve(domain, actions=tuple(actions.values()), rules=_read_rules(rules, domain, formulas))


def read_problem(text: str, domain: Domain) -> Problem:
    """The problem in a PDDL text. Raises `InputError` with the line and the column of the first fault."""
    with locating(text):
        definition = Definition(text, "problem")
        if (named := definition.section(":domain")) and named.word(1, "a domain's name") != domain.name:
            cause = f"this problem is for the domain {sketch(named[1])}, but the domain file defines"
            raise Fault(f"{cause} {sketch(domain.name)}", named, 1)
        objects = read_objects(definition.section(":objects"), domain.types, domain.constants)
        formulas = FormulaReader(domain, objects, {rule.predicate for rule in domain.rules})
        facts, values = _read_initial_state(definition.section(":init"), domain, formulas)
        if not (goal := definition.section(":goal")):
            raise Fault("the problem has no (:goal CONDITION)", definition.form)
        goal.require_length(2, "(:goal CONDITION), with (and ...) around several conditions")
        has_metric = _read_metric(definition.section(":metric"))
        return Problem(definition.name, domain, objects, facts, formulas.condition(goal, 1, {}), values, has_metric)


def _only_definition(top: Form, kind: str) -> Form:
    if not top:
        raise InputError(f"there is no PDDL here; expected (define ({kind} NAME) ...)", line=1, column=1)
    # The files of 1998 begin with a line of Lisp.
    first = int(isinstance(top[0], Form) and top[0].head == "in-package" and len(top) > 1)
    definition = top.form(first, f"(define ({kind} NAME) ...)")
    if definition.head != "define":
        raise top.unexpected(first, f"(define ({kind} NAME) ...)")
    if len(top) > first + 1:
        raise Fault(f"{sketch(top[first + 1])} stands after the end of the definition", top, first + 1)
    return definition


def _keyword(form: Form, index: int, kind: str, known: Collection[str]) -> str:
    keyword = form.word(index, f"one of {', '.join(known)}")
    if keyword not in known:
        raise Fault(UNSUPPORTED.get(keyword) or unknown(kind, keyword, known), form, index)
    return keyword


def _read_action(form: Form, domain: Domain, formulas: FormulaReader) -> Action:
    name = read_name(form, 1, "an action")
    places: dict[str, int] = {}
    for index in range(2, len(form), 2):
        if isinstance(form[index], Form) and form[index - 2] in (":precondition", ":effect"):
            raise Fault(f"{sketch(form[index])} is left over after {form[index - 2]}; {NEEDS_AND}", form, index)
        keyword = _keyword(form, index, "keyword", ACTION_PARTS)
        if places.setdefault(keyword, index + 1) != index + 1:
            raise Fault(f"the action {name} has a second {keyword}", form, index)
    listed = form.form(places[":parameters"], "variables in parentheses") if ":parameters" in places else Form()
    parameters = read_parameters(listed, 0, domain.types)
    scope = {parameter.name: parameter for parameter in parameters}
    precondition = formulas.condition(form, places[":precondition"], scope) if ":precondition" in places else TRUE
    effects, costs = formulas.effects(form, places[":effect"], scope) if ":effect" in places else ((), ())
    return Action(name, parameters, precondition, effects, costs)


def _read_rules(forms: list[Form], domain: Domain, formulas: FormulaReader) -> tuple[Rule, ...]:
    rules = [_read_rule(form, domain, formulas) for form in forms]
    if culprit := self_negating(rules):
        form = forms[[rule.predicate for rule in rules].index(culprit)]
        cause = f"the derived predicate {culprit} depends on its own negation, so the rules cannot be stratified"
        raise Fault(cause, form, 1)
    stratified = stratify(rules)
    for rule, form in zip(stratified, forms, strict=True):
        if rule.stratum >= MAX_STRATA:
            raise Fault(f"the derived predicates need more strata than the limit of {MAX_STRATA}", form, 1)
    return stratified


def _read_rule(form: Form, domain: Domain, formulas: FormulaReader) -> Rule:
    form.require_length(3, "(:derived (PREDICATE VARIABLES) CONDITION)")
    head = form.form(1, "a predicate such as (above ?x ?y)")
    name = head.word(0, "the name of a predicate")
    if name not in domain.predicates:
        raise Fault(unknown("predicate", name, domain.predicates), head, 0)
    parameters = read_parameters(head, 1, domain.types)
    if len(parameters) != len(domain.predicates[name]):
        raise Fault(f"{name} is declared with {len(domain.predicates[name])} parameters, not {len(parameters)}", head)
    scope = {parameter.name: parameter for parameter in parameters}
    return Rule(name, parameters, formulas.condition(form, 2, scope))


def _read_initial_state(
    section: Form, domain: Domain, formulas: FormulaReader
) -> tuple[tuple[Atom, ...], dict[Atom, float]]:
    truths: dict[Atom, bool] = {}
    values: dict[Atom, float] = {}
    priced = {cost[0] for action in domain.actions for cost in action.costs if isinstance(cost, tuple)}
    for index in range(1, len(section)):
        form = section.form(index, "a fact in parentheses")
        if form.head == "=":
            _read_value(form, formulas, priced, values)
            continue
        if form.head == "at" and len(form) == 3 and isinstance(form[2], Form):
            raise Fault("timed initial literals are not supported", form)
        truth = form.head != "not"
        if not truth:
            form.require_length(2, "(not ATOM)")
        atom = formulas.basic_atom(form if truth else form.form(1, "an atom"), {}, "the initial state")
        if truths.setdefault(atom, truth) != truth:
            raise Fault(f"the initial state has both {atom_text(atom)} and its negation", form)
    return tuple(atom for atom, truth in truths.items() if truth), values


def _read_value(form: Form, formulas: FormulaReader, priced: set[str], values: dict[Atom, float]) -> None:
    form.require_length(3, "(= (FUNCTION OBJECTS) NUMBER)")
    if is_total_cost(form[1]):
        read_number(form, 2)  # It would add the same to every plan.
        return
    term = formulas.function_term(form.form(1, "a function in parentheses"), {})
    value = read_cost(form, 2) if term[0] in priced else read_number(form, 2)
    if values.setdefault(term, value) != value:
        raise Fault(f"{atom_text(term)} has two values, {values[term]} and {value}", form, 2)


def _read_metric(form: Form) -> bool:
    if form and not (len(form) == 3 and form[1] == "minimize" and is_total_cost(form[2])):
        asked = " ".join(map(sketch, form[1:3]))
        raise Fault(f"the only metric supported is minimize (total-cost), but this is: {asked}", form)
    return bool(form)
