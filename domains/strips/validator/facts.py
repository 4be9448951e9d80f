"""The true atoms of a state, indexed so that a quantifier need not try every object."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from ..pddl.atoms import Atom

NOTHING: Collection[str] = ()


class Index:
    """For the objects in some places of a predicate's facts, those that stand in one other place."""

    def __init__(self, known: tuple[int, ...], wanted: int) -> None:
        self._known, self._wanted = known, wanted
        self._counts: dict[Atom, Counter[str]] = defaultdict(Counter)

    def count(self, fact: Atom, change: int) -> None:
        counts, name = self._counts[self._key(fact)], fact[self._wanted]
        counts[name] += change
        if not counts[name]:
            del counts[name]

    def find(self, pattern: Atom) -> Collection[str]:
        return self._counts.get(self._key(pattern), NOTHING)

    def _key(self, atom: Atom) -> Atom:
        return tuple([atom[place] for place in self._known])


class Facts:
    """An index is built when it is first asked, and then follows each change."""

    def __init__(self, initial: Collection[Atom]) -> None:
        self.true = dict.fromkeys(initial)
        """Ordered, so that messages do not depend on the hash seed."""
        self._indexes: dict[str, dict[tuple[tuple[int, ...], int], Index]] = {}

    def change(self, deletes: Iterable[Atom], adds: Collection[Atom]) -> list[Atom]:
        """Returns the atoms whose truth has changed. One that is both deleted and added ends up true."""
        true, changed = self.true, []
        for atom in deletes:
            if atom in true and atom not in adds:
                del true[atom]
                changed.append(atom)
        for atom in adds:
            if atom not in true:
                true[atom] = None
                changed.append(atom)
        for atom in changed if self._indexes else ():
            for index in self._indexes.get(atom[0], {}).values():
                index.count(atom, 1 if atom in true else -1)
        return changed

    def objects_for(self, variable: str, pattern: Atom) -> Collection[str]:
        """What stands in the variable's place in the facts that agree with the objects in `pattern`."""
        shape = tuple([place for place, term in enumerate(pattern) if term[0] != "?"]), pattern.index(variable)
        indexes = self._indexes.setdefault(pattern[0], {})
        if shape not in indexes:
            index = indexes[shape] = Index(*shape)
            for fact in self.true:
                if fact[0] == pattern[0]:
                    index.count(fact, 1)
        return indexes[shape].find(pattern)
