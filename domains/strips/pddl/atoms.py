"""Ground atoms, which the lifted model and the ground task share."""

Atom = tuple[str, ...]
"""A predicate and its arguments, such as `("on", "a", "b")`."""


def atom_text(atom: Atom) -> str:
    """An atom as PDDL writes it: `(on a b)`."""
    return f"({' '.join(atom)})"
