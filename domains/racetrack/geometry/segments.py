"""Exact geometry on integer points."""


def side(ax: int, ay: int, bx: int, by: int, px: int, py: int) -> int:
    """Positive if P is left of the line from A to B, negative if right of it, 0 if on it."""
    return (bx - ax) * (py - ay) - (by - ay) * (px - ax)


def touch(ax: int, ay: int, bx: int, by: int, cx: int, cy: int, dx: int, dy: int) -> bool:
    """Whether the segments AB and CD share a point. Either may have length zero."""
    return (
        _overlap(ax, bx, cx, dx)
        and _overlap(ay, by, cy, dy)
        and _straddle(side(ax, ay, bx, by, cx, cy), side(ax, ay, bx, by, dx, dy))
        and _straddle(side(cx, cy, dx, dy, ax, ay), side(cx, cy, dx, dy, bx, by))
    )


def _overlap(a: int, b: int, c: int, d: int) -> bool:
    return min(a, b) <= max(c, d) and min(c, d) <= max(a, b)


def _straddle(one: int, other: int) -> bool:
    return min(one, other) <= 0 and max(one, other) >= 0
