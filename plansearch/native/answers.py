"""Python's side of the questions that compiled code asks. library/tables.py looks an answer up before it asks."""

import ctypes
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import frozen

from plansearch.engine.containers.vector import filled
from plansearch.engine.limits import budget
from plansearch.errors import DomainError
from plansearch.native import header
from plansearch.native.data import Misfit
from plansearch.native.faults import Site
from plansearch.native.kinds import ANY, Fixed, Kind, Object, Seq, field_names, may_change, parts_of
from plansearch.native.layout import Memory, reader
from plansearch.native.objects import Objects
from plansearch.native.purity import ATOMS, Foreign, Reach
from plansearch.native.translation.source import is_compiled, is_users, unwrapped

MAX_WORDS = 1 << 23  # past these, all is forgotten between two calls
MAX_ITEMS = 1 << 16  # an iterator with more may be endless, so Python loops over it
PLAIN = ATOMS | {tuple, frozenset, list, set, dict, slice}
KEEP = "keep what changes in the state"


class Question:
    """It is asked as its number and the flattened tuple of its arguments."""

    def __init__(self, function: Callable[..., Any], arguments: Kind, result: Kind, site: Site) -> None:
        self.function, self.arguments, self.result, self.site = function, arguments, result, site
        self.parts = parts = list(parts_of(arguments))
        self.callee = getattr(function, "function", None)  # of a `Call` or an `Attribute`
        code = unwrapped(self.callee)
        self.calls_users_code = is_compiled(code) or (isinstance(code, type) and is_users(code))
        self.calls_users_code |= any(isinstance(part, Fixed) and callable(part.value) for part in parts)
        self.takes_unknown = ANY in parts
        self.takes_copies = any(isinstance(part, Seq) and part.cls in (list, set) for part in parts)  # of constants
        self.takes_changeable = self.takes_unknown or self.takes_copies or may_change(arguments)


@frozen
class Call:
    """A function, or a method by its name. It takes the values of `keywords` after the other arguments."""

    function: Any
    keywords: tuple[str, ...] = ()
    is_listed: bool = False  # whether the answer is an iterator, of which all items are taken

    def __call__(self, *values: Any) -> Any:
        count = len(values) - len(self.keywords)
        arguments, keywords = values[:count], dict(zip(self.keywords, values[count:], strict=True))
        if isinstance(self.function, str):
            return getattr(arguments[0], self.function)(*arguments[1:], **keywords)
        answer = self.function(*arguments, **keywords)
        if self.is_listed and len(answer := tuple(islice(answer, MAX_ITEMS))) == MAX_ITEMS:
            raise Misfit
        return answer


@frozen
class Attribute:
    function: str

    def __call__(self, owner: Any) -> Any:
        return getattr(owner, self.function)


def reach_of(questions: Sequence[Question], objects: Objects) -> Reach:
    """Raises `DomainError` if one of them could touch what is not known to be harmless."""
    reach = Reach()
    for question in questions:
        callee, parts = question.callee, question.parts
        reach.names |= {callee} if isinstance(callee, str) else set()
        classes = {part.cls for part in parts if isinstance(part, Object)} - {str}
        given = [part.value for part in parts if isinstance(part, Fixed)]
        given += [part.cls for part in parts if field_names(part.cls) is not None]
        try:
            reach.walk(callee, *given, *(each for each in objects.values if type(each) in classes))
        except Foreign as foreign:
            cause = f"jit cannot compile this, nor remember Python's answer, as it can reach {foreign}; {KEEP}"
            raise DomainError(cause, question.site.file, question.site.line) from None
    return reach


class Answers:
    def __init__(self, questions: Sequence[Question], reach: Reach, objects: Objects, block: "array[int]") -> None:
        self._questions, self._reach, self._objects, self._block = questions, reach, objects, block
        self._readers = [reader(each.arguments, objects) for each in questions]
        self.asked: Counter[Site] = Counter()
        self.forget()

    def forget(self) -> None:
        self._memory, self._entries = Memory(self._objects), list[tuple[int, int]]()
        self._index(64)

    def answer(self) -> None:
        """If Python raises, changes an argument, or gives another kind, there is none: Python takes the call over."""
        budget.check()
        block = self._block
        words = (ctypes.c_int64 * block[header.QUESTION_LENGTH]).from_address(block[header.QUESTION])[:]
        block[header.QUESTION] = 0
        question, arguments = self._questions[words[0]], self._readers[words[0]](iter(words[1:]))
        is_exposed = question.calls_users_code or (question.takes_unknown and not set(map(type, arguments)) <= PLAIN)
        given, answer = Reach(self._reach) if is_exposed else None, None
        with suppress(Exception):
            if given and question.takes_changeable:
                given.walk(*arguments)
            answer = self._memory.words(question.function(*arguments), question.result)
        if given and self._reach.changes and not self._is_unchanged(question, given):
            block[header.IS_FULL], answer = True, None  # what was changed may be an earlier answer
        if answer is None:
            return
        self.asked[question.site] += 1
        self._entries.append(entry := (block[header.QUESTION_HASH], self._memory.address(words + answer)))
        self._enter(*entry)
        if 2 * len(self._entries) > len(self._slots):
            self._index(4 * len(self._slots))
        block[header.QUESTION], block[header.IS_FULL] = entry[1] + 8 * len(words), self._memory.size > MAX_WORDS

    def _is_unchanged(self, question: Question, given: Reach) -> bool:
        """Python can take over only if all that has changed was made during this call."""
        is_unchanged = given.is_unchanged()
        if not self._reach.is_unchanged(self._reach.changes) or (question.takes_copies and not is_unchanged):
            cause = f"this changed an attribute or a global, so jit cannot remember its answer; {KEEP}"
            raise DomainError(cause, question.site.file, question.site.line)
        return is_unchanged

    def _index(self, size: int) -> None:
        self._slots = filled("q", size)
        self._block[header.ANSWERS], self._block[header.ANSWERS_MASK] = self._slots.buffer_info()[0], size - 1
        self._block[header.IS_FULL] = False
        for entry in self._entries:
            self._enter(*entry)

    def _enter(self, at: int, address: int) -> None:
        while self._slots[at % len(self._slots)]:
            at += 1
        self._slots[at % len(self._slots)] = address
