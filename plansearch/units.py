"""Limits as people write them: `5m`, `2G`."""

import re
from collections.abc import Mapping

from plansearch.errors import InputError

SECONDS = {"": 1, "ms": 0.001, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
MEGABYTES = {"": 1.0} | {
    prefix + ending: 1024.0**power for power, prefix in enumerate("kmgt", -1) for ending in ("", "b", "ib")
}
AMOUNT = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?) *([a-z]*)")


def seconds(text: str) -> float:
    """A duration. A bare number is seconds.

    >>> seconds("90"), seconds("5m")
    (90.0, 300.0)
    """
    return _amount(text, SECONDS, "a time of at least 0, such as 90, 30s, 5m or 2h")


def megabytes(text: str) -> float:
    """An amount of memory. A bare number is megabytes, and a gigabyte has 1024 of them."""
    return _amount(text, MEGABYTES, "an amount of memory, such as 500, 500M or 2G")


def _amount(text: str, units: Mapping[str, float], expected: str) -> float:
    match = AMOUNT.fullmatch(text.strip().lower())
    if not match or match[2] not in units:
        raise InputError(f"{text!r} is not {expected}")
    return float(match[1]) * units[match[2]]
