"""Reading a domain and a problem. `:requirements` is ignored: what a file uses is what counts.

Reading goes in stages: parentheses and sections, then declarations, then formulas. It reports all the errors of a
stage, and goes on to the next unless they would cause false ones there.
"""

from attrs import evolve

from .costs import with_costs
from .declarations import (
    Types,
    Unknown,
    check_parents,
    declaration_lines,
    read_functions,
    read_objects,
    read_parameters,
    read_predicates,
    read_types,
)
from .expressions import TOTAL_TIME
from .flows import check_invariants, check_rates
from .formulas import FormulaReader
from .hints import NO_TIMED_DRAWS
from .initial_state import InitialState
from .lifted import TRUE, Action, Condition, Domain, DurativeAction, LiftedProblem, Metric, Rule
from .sections import Definition, action_outline
from .strata import self_negating, stratify
from .syntax import Fault, Form, Source, require_sound, sketch

MAX_STRATA = 30
ACTION_PARTS = (":parameters", ":precondition", ":effect")
SUCCESS = (["goal-achieved"], ["goal-probability"])
"""PPDDL's metrics for the chance of a goal, which a policy makes as high as it can in any case."""
DECLARED_IN = {":types": "type", ":constants": "object", ":predicates": "predicate", ":functions": "function"}


def read_domain(text: str, file: str = "<domain>") -> Domain:
    """A domain by itself. An object that it names without declaring is `borrowed`, and has every type."""
    source = Source(text, file)
    with source.recovering():
        definition = Definition(source, "domain")
        formulas = FormulaReader(_read_declarations(definition), None, _derived(definition))
        domain = _read_schemas(definition, formulas, {})
        check_rates(formulas.amounts, domain.assignments())
    require_sound(source)
    return domain


def read_task(
    domain_text: str, problem_text: str, domain_file: str = "<domain>", problem_file: str = "<problem>"
) -> LiftedProblem:
    """The problem in two PDDL texts. Raises `InputError` with the file, line and column of each error."""
    sources = Source(domain_text, domain_file), Source(problem_text, problem_file)
    definitions = []
    for source, kind in zip(sources, ("domain", "problem"), strict=True):
        with source.recovering():
            definitions.append(Definition(source, kind, is_alone=domain_text == problem_text))
    require_sound(*sources)
    try:
        problem = _read_problem(*definitions)
    except Fault as fault:
        fault.form.source.report(fault)
    require_sound(*sources)
    return problem


def _read_problem(of_domain: Definition, definition: Definition) -> LiftedProblem:
    source = definition.form.source
    domain = _read_declarations(of_domain)
    _check_domain_name(definition.section(":domain"), domain)
    objects = read_objects(definition.section(":objects"), domain.types, domain.constants)
    uses = [form for keyword, forms in of_domain.sections.items() if keyword != ":types" for form in forms]
    check_parents(of_domain.section(":types"), domain.types, [*uses, definition.section(":objects")])
    formulas = FormulaReader(domain, objects, _derived(of_domain))
    domain = _read_schemas(of_domain, formulas, objects)
    initial = InitialState(definition, formulas)
    goal: Condition = TRUE
    metric = None
    with source.recovering():
        goal = _read_goal(definition, formulas)
    with source.recovering():
        metric = _read_metric(definition.section(":metric"), formulas)
    notes = initial.notes()
    if domain.borrowed:
        names = ", ".join(domain.borrowed)
        notes.append(f"The domain names objects that only the problem declares: {names}. They belong in :constants.")
    if definition.section(":length"):
        notes.append("The problem's :length is only a hint, and was not used.")
    problem = LiftedProblem(
        definition.name,
        domain,
        objects,
        initial.facts(),
        goal,
        initial.values,
        metric,
        timed=initial.timed(),
        notes=tuple(notes),
        file=source.file,
        lines={**definition.lines(), **declaration_lines("object", definition.section(":objects"))},
    )
    check_rates(formulas.amounts, problem.assignments())
    return with_costs(problem, formulas.amounts, initial.forms)


def _read_declarations(definition: Definition) -> Domain:
    types = read_types(definition.section(":types"))
    lines = dict(definition.lines())
    for keyword, kind in DECLARED_IN.items():
        lines |= declaration_lines(kind, definition.section(keyword))
    return Domain(
        definition.name,
        read_predicates(definition.section(":predicates"), types),
        actions=(),
        functions=read_functions(definition.section(":functions"), types),
        types=types,
        constants=read_objects(definition.section(":constants"), types, {}),
        file=definition.form.source.file,
        lines=lines,
    )


def _derived(definition: Definition) -> set[str]:
    return {rule.form(1, "a predicate such as (above ?x ?y)").head for rule in definition.sections[":derived"]}


def _read_schemas(definition: Definition, formulas: FormulaReader, objects: Types) -> Domain:
    """The domain with its actions and rules, and with the `objects` that they name among its constants."""
    domain, source = formulas.domain, definition.form.source
    actions: dict[str, Action | DurativeAction] = {}
    forms: dict[str, Form] = {}
    for form in definition.sections[":action"] + definition.sections[":durative-action"]:
        with source.recovering():
            action = _read_action(form, formulas)
            if actions.setdefault(action.name, action) is not action:
                raise Fault(f"there is a second action named {action.name}", form, 1)
            forms[action.name] = form
    with source.recovering():
        domain = evolve(domain, rules=_read_rules(definition.sections[":derived"], formulas))
    borrowed = {
        name: objects.get(name, frozenset(domain.types)) for name in sorted(formulas.named - {*domain.constants})
    }
    durative = tuple(one for one in actions.values() if isinstance(one, DurativeAction))
    if durative and formulas.draws:
        source.report(Fault(NO_TIMED_DRAWS, formulas.draws[0]))
    held = {name: one.parameters + effect.parameters for one in durative for name, effect in one.held().items()}
    domain = evolve(
        domain,
        predicates={**domain.predicates, **held},
        actions=tuple(one for one in actions.values() if isinstance(one, Action)),
        durative_actions=durative,
        constants={**domain.constants, **borrowed},
        borrowed=tuple(borrowed),
    )
    check_invariants(domain, forms)
    return domain


def _read_action(form: Form, formulas: FormulaReader) -> Action | DurativeAction:
    if form.head == ":durative-action":
        from .durative import read_durative_action  # only a task with time pays for importing it

        return read_durative_action(form, formulas)
    name, parameters, places = action_outline(form, ACTION_PARTS, formulas.domain.types)
    scope = {parameter.name: parameter for parameter in parameters}
    precondition = formulas.condition(form, places[":precondition"], scope) if ":precondition" in places else TRUE
    effects = tuple(formulas.effects(form, places[":effect"], scope)) if ":effect" in places else ()
    return Action(name, parameters, precondition, effects, line=form.line)


def _read_rules(forms: list[Form], formulas: FormulaReader) -> tuple[Rule, ...]:
    rules = [_read_rule(form, formulas) for form in forms]
    if culprit := self_negating(rules):
        form = forms[[rule.predicate for rule in rules].index(culprit)]
        cause = f"the derived predicate {culprit} depends on its own negation, so the rules cannot be stratified"
        raise Fault(cause, form, 1)
    stratified = stratify(rules)
    for rule, form in zip(stratified, forms, strict=True):
        if rule.stratum >= MAX_STRATA:
            raise Fault(f"the derived predicates need more strata than the limit of {MAX_STRATA}", form, 1)
    return stratified


def _read_rule(form: Form, formulas: FormulaReader) -> Rule:
    form.require_length(3, "(:derived (PREDICATE VARIABLES) CONDITION)")
    domain = formulas.domain
    head = form.form(1, "a predicate such as (above ?x ?y)")
    name = head.word(0, "the name of a predicate")
    if name not in domain.predicates:
        raise Unknown("predicate", domain.predicates, head, 0)
    parameters = read_parameters(head, 1, domain.types)
    if len(parameters) != len(domain.predicates[name]):
        raise Fault(f"{name} is declared with {len(domain.predicates[name])} parameters, not {len(parameters)}", head)
    scope = {parameter.name: parameter for parameter in parameters}
    return Rule(name, parameters, formulas.condition(form, 2, scope), line=form.line)


def _check_domain_name(section: Form, domain: Domain) -> None:
    if section:
        section.require_length(2, "(:domain NAME)")
        if section.word(1, "a domain's name") != domain.name:
            cause = f"this problem is for the domain {sketch(section[1])}, but the domain file defines"
            raise Fault(f"{cause} {sketch(domain.name)}", section, 1)


def _read_goal(definition: Definition, formulas: FormulaReader) -> Condition:
    if not (section := definition.section(":goal")):
        raise Fault("the problem has no (:goal CONDITION)", definition.form)
    section.require_length(2, "(:goal CONDITION), with (and ...) around several conditions")
    return formulas.condition(section, 1, {})


def _read_metric(section: Form, formulas: FormulaReader) -> Metric | None:
    if not section:
        return None
    section.require_length(3, "(:metric minimize EXPRESSION)")
    if section[1] not in ("minimize", "maximize"):
        raise section.unexpected(1, "minimize or maximize")
    if section[1] == "maximize" and section[2] in SUCCESS and not formulas.domain.functions.keys() & {*section[2]}:
        return None
    with formulas.knowing(TOTAL_TIME):
        return Metric(formulas.expression(section, 2, {}), section[1] == "maximize")
