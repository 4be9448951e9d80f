"""From PDDL files, or their texts, to a ground task."""

from plansearch.files import FilePath, naming, read_text

from .collector import collector_paused
from .grounding.grounder import ground
from .pddl.lifted import Problem
from .pddl.reader import read_domain, read_problem
from .task.ground import Task

BYTE_ORDER_MARK = "\ufeff"


@collector_paused()
def read(domain_file: FilePath, problem_file: FilePath) -> Problem:
    """The lifted model of two PDDL files. Raises `InputError` with the file, line and column of a fault."""
    with naming(domain_file):
        domain = read_domain(read_text(domain_file))
    with naming(problem_file):
        return read_problem(read_text(problem_file), domain)


def load(domain_file: FilePath, problem_file: FilePath) -> Task:
    """The ground task of two PDDL files."""
    return ground(read(domain_file, problem_file))


def loads(domain_text: str, problem_text: str) -> Task:
    """The ground task of two PDDL texts."""
    with naming("<domain>"):
        domain = read_domain(domain_text.removeprefix(BYTE_ORDER_MARK))
    with naming("<problem>"):
        return ground(read_problem(problem_text.removeprefix(BYTE_ORDER_MARK), domain))
