"""Whether this installation runs compiled."""

from importlib.util import find_spec


def is_compiled() -> bool:
    spec = find_spec("plansearch.engine.loops.best_first")
    return spec is not None and not str(spec.origin).endswith(".py")
