"""From PDDL files, or their texts, to a ground task."""

from plansearch.files import FilePath, read_text

from .collector import collector_paused
from .grounding.grounder import ground
from .pddl.lifted import LiftedProblem
from .pddl.reader import read_task
from .task.ground import Task


@collector_paused()
def read(domain_file: FilePath, problem_file: FilePath | None = None) -> LiftedProblem:
    """The lifted model of two PDDL files, or of one with both. Raises `InputError` with the place of each error."""
    text = read_text(domain_file)  # a pipe can be read only once
    problem_text = read_text(problem_file) if problem_file else text
    return read_task(text, problem_text, str(domain_file), str(problem_file or domain_file))


def load(domain_file: FilePath, problem_file: FilePath | None = None) -> Task:
    """The ground task of two PDDL files, or of one that holds the domain and the problem."""
    return ground_any(read(domain_file, problem_file))


def loads(domain_text: str, problem_text: str | None = None) -> Task:
    """The ground task of two PDDL texts, or of one that holds the domain and the problem."""
    return ground_any(read_task(domain_text, domain_text if problem_text is None else problem_text))


def ground_any(problem: LiftedProblem) -> Task:
    """The ground task of a problem that may have time."""
    if not problem.is_temporal:
        return ground(problem)
    from .grounding.temporal.grounder import ground_temporal

    return ground_temporal(problem)
