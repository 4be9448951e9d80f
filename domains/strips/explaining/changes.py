"""The three smallest changes to a model: a fact more, an effect more, a goal less."""

from attrs import evolve, frozen

from plansearch.result import Repair

from ..pddl.atoms import Atom, atom_text
from ..pddl.lifted import Action, Condition, Effect, LiftedProblem, Literal
from ..task.ground import Task
from .formulas import binding_of, conjuncts, on_line, operators_by_action, substitute, with_goals


@frozen
class AddFact:
    """One more fact in `:init`."""

    atom: Atom

    @property
    def subject(self) -> str:
        """What the change is about. Changes with one subject are much alike."""
        return self.atom[0]

    def apply(self, problem: LiftedProblem) -> LiftedProblem:
        return evolve(problem, initial=(*problem.initial, self.atom))

    def repair(self) -> Repair:
        return Repair("init", atom_text(self.atom))

    def supplies(self, task: Task) -> set[Literal]:
        """What the change itself makes true in the repaired task."""
        return {Literal(self.atom)}

    def __str__(self) -> str:
        return f"add {atom_text(self.atom)} to :init"


@frozen(eq=False)
class AddEffect:
    """One more effect of an action."""

    action: Action
    literal: Literal

    @property
    def subject(self) -> str:
        return self.literal.atom[0]

    def apply(self, problem: LiftedProblem) -> LiftedProblem:
        changed = evolve(self.action, effects=(*self.action.effects, Effect((self.literal,))))
        actions = tuple(changed if action is self.action else action for action in problem.domain.actions)
        return evolve(problem, domain=evolve(problem.domain, actions=actions))

    def repair(self) -> Repair:
        return Repair("effect", str(self.literal), self.action.name)

    def supplies(self, task: Task) -> set[Literal]:
        assert task.problem is not None
        instances = operators_by_action(task, task.problem.domain)[self.action.name]
        atoms = {substitute(self.literal.atom, binding_of(operator, self.action)) for operator in instances}
        return {Literal(atom, self.literal.negated) for atom in atoms}

    def __str__(self) -> str:
        return f"add the effect {self.literal} to {self.action.name}{on_line(self.action.line)}"


@frozen
class DropGoal:
    """One conjunct less in the goal."""

    goal: Condition
    subject = ":goal"

    def apply(self, problem: LiftedProblem) -> LiftedProblem:
        return with_goals(problem, [goal for goal in conjuncts(problem.goal) if goal != self.goal])

    def repair(self) -> Repair:
        return Repair("goal", str(self.goal))

    def __str__(self) -> str:
        return f"drop the goal {self.goal}"


Change = AddFact | AddEffect | DropGoal
Guesses = dict[Change, float]
"""Changes, each with a score that is roughly the logarithm of the odds that it undoes the slip."""
