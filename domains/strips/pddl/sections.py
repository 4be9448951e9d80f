"""The outline of a file: its sections, and the keywords of an action."""

from collections.abc import Collection

from plansearch.errors import InputError

from .declarations import Types, Unknown, read_name, read_parameters
from .hints import NEEDS_AND, NO_SENSING
from .lifted import Lines, Parameter
from .syntax import Fault, Form, Source, sketch

SECTIONS = {
    "domain": (
        ":requirements",
        ":types",
        ":constants",
        ":predicates",
        ":functions",
        ":action",
        ":durative-action",
        ":derived",
    ),
    "problem": (":domain", ":requirements", ":objects", ":init", ":goal", ":goal-reward", ":metric", ":length"),
}
REPEATABLE = (":action", ":durative-action", ":derived")
UNSUPPORTED = {
    ":process": "processes (:process) are not supported",
    ":event": "events (:event) are not supported",
    ":constraints": "trajectory constraints (:constraints) are not supported",
    ":task": "hierarchical tasks (:task) are not supported",
    ":method": "hierarchical tasks (:method) are not supported",
    ":htn": "hierarchical tasks (:htn) are not supported",
    ":axiom": ":axiom is not supported; write (:derived (PREDICATE VARIABLES) CONDITION)",
    ":vars": ":vars is not supported; move these variables to :parameters",
    **dict.fromkeys((":observe", ":observes", ":observation", ":observable", ":hidden"), NO_SENSING),
    **dict.fromkeys((":sense", ":sensor", ":sensing", ":sensing-action"), NO_SENSING),
}


class Definition:
    """The name and the sections of `(define (KIND NAME) ...)`. Sections may come in any order."""

    def __init__(self, source: Source, kind: str, *, is_alone: bool = False) -> None:
        """A file `is_alone` if it should hold both the domain and the problem."""
        self.form = _only_definition(source.parse(), kind)
        header = self.form.form(1, f"({kind} NAME)")
        if header.head != kind and header.head in SECTIONS:
            if is_alone:
                raise Fault(f"this file defines only a {header.head}; the {kind} file is missing", header)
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

    def lines(self) -> Lines:
        """Where each section is first."""
        return {("section", keyword): forms[0].line for keyword, forms in self.sections.items() if forms}


def action_outline(
    form: Form, known: Collection[str], types: Types
) -> tuple[str, tuple[Parameter, ...], dict[str, int]]:
    """An action's name and parameters, and for each of its keywords the index of what follows it."""
    name = read_name(form, 1, "an action")
    places: dict[str, int] = {}
    for index in range(2, len(form), 2):
        if isinstance(form[index], Form) and form[index - 2] in (":precondition", ":condition", ":effect"):
            raise Fault(f"{sketch(form[index])} is left over after {form[index - 2]}; {NEEDS_AND}", form, index)
        keyword = _keyword(form, index, "keyword", known)
        if places.setdefault(keyword, index + 1) != index + 1:
            raise Fault(f"the action {name} has a second {keyword}", form, index)
    listed = form.form(places[":parameters"], "variables in parentheses") if ":parameters" in places else Form()
    return name, read_parameters(listed, 0, types), places


def _only_definition(top: Form, kind: str) -> Form:
    """That of this kind, since a file may have both. Failing that, the first."""
    if not top:
        raise InputError(f"there is no PDDL here; expected (define ({kind} NAME) ...)", top.source.file, 1, 1)
    definitions: list[Form] = []
    for index, item in enumerate(top):
        head = item.head if isinstance(item, Form) else ""
        if head == "define":
            definitions.append(top.form(index, "a definition"))
        elif head == "in-package" and index + 1 < len(top):  # The files of 1998 begin with a line of Lisp.
            continue
        elif definitions:
            raise Fault(f"{sketch(item)} stands after the end of the definition", top, index)
        else:
            raise top.unexpected(index, f"(define ({kind} NAME) ...)")
    fitting = [form for form in definitions if form.form(1, f"({kind} NAME)").head == kind]
    if len(fitting) > 1:
        raise Fault(f"this file defines a second {kind}; give each a file of its own", fitting[1])
    return (fitting or definitions)[0]


def _keyword(form: Form, index: int, kind: str, known: Collection[str]) -> str:
    keyword = form.word(index, f"one of {', '.join(known)}")
    if keyword not in known:
        raise Fault(UNSUPPORTED[keyword], form, index) if keyword in UNSUPPORTED else Unknown(kind, known, form, index)
    return keyword
