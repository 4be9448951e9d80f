"""States in few enough words to fit a box."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

from plansearch.scene import describe
from plansearch.view.subject import printable, shorten

COLUMNS = 28
LINES = 6
SHARED = "Facts that hold in every state shown are left out."
CHANGES = "A state is labelled with what it gains (+) and loses (−)."


def label_states(domain: object, states: Sequence[Any], parents: Sequence[int]) -> tuple[list[list[str]], str]:
    """The lines of each label, and a sentence if they leave facts out. `parents` index `states`, or are -1.

    Large sets would all begin alike if cut short, so they are labelled by how they differ.
    """
    texts = [printable(describe(domain, state)) for state in states]
    if not all(isinstance(state, frozenset) for state in states) or any("\n" in text for text in texts):
        return [_cut(_wrapped(text)) for text in texts], ""
    if all(len(text) <= COLUMNS for text in texts):
        return [[text] for text in texts], ""
    facts = [_facts(text) for text in texts]
    if _fit(labels := [_packed(each) for each in facts]):
        return labels, ""
    shared = set(facts[0]).intersection(*facts) if len(facts) > 1 else set()
    labels = [_packed([fact for fact in each if fact not in shared]) for each in facts]
    if _fit(labels) or len(labels) == 1:
        return list(map(_cut, labels)), SHARED if shared else ""
    for index, parent in enumerate(parents):
        if parent >= 0:
            labels[index] = _packed(
                _lacking(facts[index], facts[parent], "+") + _lacking(facts[parent], facts[index], "−")
            )
    return list(map(_cut, labels)), CHANGES


def _facts(text: str) -> list[str]:
    """Split a set's description at the commas outside brackets or, if there are none, at such spaces."""
    text = text.removeprefix("{").removesuffix("}")
    depth, breaks = 0, dict[str, list[int]]({",": [], " ": []})
    for place, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character in breaks and not text.endswith("not", 0, place):
            breaks[character].append(place)
    ends = [*(breaks[","] or breaks[" "]), len(text)]
    return [text[begin + 1 : end].strip() for begin, end in zip([-1, *ends], ends, strict=False)]


def _lacking(facts: list[str], others: list[str], sign: str) -> list[str]:
    known = set(others)
    return [sign + fact for fact in facts if fact not in known]


def _packed(facts: list[str]) -> list[str]:
    """Lines that never break inside a fact."""
    lines: list[str] = []
    for fact in facts:
        if lines and len(lines[-1]) + len(fact) < COLUMNS:
            lines[-1] += " " + fact
        else:
            lines.append(shorten(fact, 2 * COLUMNS))
    return lines or ["…"]


def _wrapped(text: str) -> list[str]:
    return [part for line in text.split("\n") for part in ([line] if len(line) <= COLUMNS else wrap(line, COLUMNS))]


def _fit(labels: list[list[str]]) -> bool:
    return all(len(lines) <= LINES for lines in labels)


def _cut(lines: list[str]) -> list[str]:
    return lines if len(lines) <= LINES else [*lines[: LINES - 1], "…"]
