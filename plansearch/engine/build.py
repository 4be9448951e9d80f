"""Whether this installation runs compiled."""

from plansearch.engine.loops import best_first


def is_compiled() -> bool:
    return not best_first.__file__.endswith(".py")
