"""S-expressions with positions.

Words are plain strings in lower case, and a form knows only the number of its first token. That keeps reading
quick: a line is looked up when it is wanted, and a column is found by scanning the line of an error again.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate, islice

from plansearch.engine.limits import budget
from plansearch.errors import InputError

from .expressions import ASSIGNMENTS

MAX_DEPTH = 100
MAX_ERRORS = 50
LINE_END = "\0"  # It is not printable, so no text has this word.
CHUNK = 1 << 16
COMMENT = re.compile(r";[^\n]*")
FOREIGN_COMMENT = re.compile(r"#(?!t$)|//|/\*")
COMMA = re.compile(r"(?<![^\s(])([-+]?[0-9.]++(?:,[0-9.]++)++)(?![^\s()])|,")
"""A comma parts names as a space does. In a number such as 1,5 it stays, to be refused."""
PARTED_VARIABLE = re.compile(r"\?([ \t]++)(\w[^\s()?]*)")
PARENTHESIS = re.compile(r"[()]")
TOKEN = re.compile(r"[()]|\?[^\s()?]*|[^\s()?]+")
CONNECTIVES = ("and", "or", "not", "imply", "exists", "forall", "when")
DRAWS = ("probabilistic", "oneof")
NESTING_WORDS = ("define", *CONNECTIVES, *DRAWS, *ASSIGNMENTS)
TIMES = (("at", "start"), ("at", "end"), ("over", "all"))


class Form(list["Form | str"]):
    """What stands between a pair of parentheses. `start` counts the tokens before the opening one."""

    __slots__ = ("source", "start")
    source: "Source"
    start: int

    @property
    def line(self) -> int:
        return self.source.line_of(self.start)

    def item_lines(self) -> list[int]:
        """The line of each item."""
        starts = accumulate(map(_token_count, self[:-1]), initial=self.start + 1) if self else ()
        return [self.source.line_of(start) for start in starts]

    @property
    def head(self) -> str:
        """The first item if it is a word, and otherwise the empty string."""
        return self[0] if self and isinstance(self[0], str) else ""

    def word(self, index: int, expected: str) -> str:
        """The item at `index`, which must be a word."""
        if index < len(self) and isinstance(item := self[index], str):
            return item
        raise self.unexpected(index, expected)

    def form(self, index: int, expected: str) -> "Form":
        """The item at `index`, which must be a form."""
        if index < len(self) and isinstance(item := self[index], Form):
            return item
        raise self.unexpected(index, expected)

    def words(self) -> Iterator[str]:
        """All that it holds, at any depth."""
        budget.tick()
        for item in self:
            yield from (item,) if isinstance(item, str) else item.words()

    def enclosing(self, index: int) -> "Form":
        """The word at `index`, as if it stood in parentheses."""
        form = Form([self[index]])
        form.source, form.start = self.source, self.start_of(index)
        return form

    def start_of(self, index: int) -> int:
        """How many tokens come before the item at `index`."""
        return self.start + 1 + sum(map(_token_count, self[:index]))

    def require_length(self, length: int, shape: str) -> None:
        """Refuse any other number of items, by showing the right `shape`."""
        if len(self) != length:
            raise Fault(f"{self.head} has the form {shape}, but here is {sketch(self)}", self)

    def unexpected(self, index: int, expected: str) -> "Fault":
        found = sketch(self[index]) if index < len(self) else "a closing parenthesis"
        return Fault(f"expected {expected}, but found {found}", self, index)


class Fault(Exception):
    """An error in `form`, or in its item at `index`. `require_sound` makes it an `InputError`."""

    def __init__(self, cause: str, form: Form, index: int | None = None) -> None:
        super().__init__(cause)
        self.form, self.index = form, index

    @property
    def kind(self) -> tuple[str, ...]:
        """How the cause begins, without the names in it."""
        names = self.form[:1] if self.index is None else self.form[self.index : self.index + 1]
        return tuple([word for word in str(self).split() if word.isalpha() and word not in names][:3])

    def advice(self) -> str:
        """The tail of the message. It may be slow to find, so only the errors that are shown are asked."""
        return ""

    def as_error(self) -> InputError:
        source = self.form.source
        token = self.form.start if self.index is None else self.form.start_of(self.index)
        words = [item for item in self.form[: None if self.index is None else self.index + 1] if isinstance(item, str)]
        advice = "; a comment starts with ;" if any(map(FOREIGN_COMMENT.match, words)) else self.advice()
        return InputError(f"{self}{advice}", source.file, source.line_of(token), source.column_of(token))


def sketch(item: Form | str) -> str:
    """An item, shortened for a message."""
    if isinstance(item, str):
        return item if len(item) <= 60 else item[:60] + "..."
    parts = [sketch(part) if isinstance(part, str) else "(...)" for part in item[:5]]
    return f"({' '.join(parts)}{' ...' if len(item) > 5 else ''})"


class Source:
    """The text of a file, and the errors found in it so far."""

    def __init__(self, text: str, file: str) -> None:
        self.file = file
        self.faults: list[tuple[tuple[int, int], Fault]] = []
        """Each with its rank: how many of its cause, and of its kind, have come before."""
        self._seen: Counter[object] = Counter()
        code = COMMENT.sub("", text.removeprefix("\ufeff"))
        code = COMMA.sub(lambda comma: comma[1] or " ", code) if "," in code else code
        self._code = PARTED_VARIABLE.sub(r"?\2\1", code)  # Neither moves any other word.
        self._line_starts = [0]

    def parse(self) -> Form:
        """All the items of the text, as one form."""
        self._require_printable()
        current = top = Form()
        top.source, top.start = self, -1
        enclosing: list[Form] = []
        position = 0
        for tokens in _token_chunks(self._code):
            for token in tokens:
                if token == "(":
                    inner = Form()
                    inner.source, inner.start = self, position
                    current.append(inner)
                    enclosing.append(current)
                    current = inner
                    if len(enclosing) > MAX_DEPTH:
                        raise Fault(f"parentheses nest deeper than the limit of {MAX_DEPTH}", inner)
                elif token == ")":
                    if not enclosing:
                        raise _closed_too_often(top)
                    current = enclosing.pop()
                elif token == LINE_END:
                    self._line_starts.append(position)
                    continue
                else:
                    current.append(token)
                position += 1
        if enclosing:
            raise Fault("this parenthesis is never closed", _swallower(top) or current)
        return top

    def line_of(self, token: int) -> int:
        return bisect_right(self._line_starts, max(token, 0))

    def column_of(self, token: int) -> int:
        line = self.line_of(token)
        words = TOKEN.finditer(self._code.split("\n", line)[line - 1])
        word = next(islice(words, max(token, 0) - self._line_starts[line - 1], None), None)
        return word.start() + 1 if word else 1

    def report(self, fault: Fault) -> None:
        """Keep an error that reading can go on from."""
        budget.tick()
        repeats = self._seen[str(fault)]
        rank = repeats, self._seen[repeats, fault.kind]
        self._seen.update([str(fault), (repeats, fault.kind)])
        if max(rank) < MAX_ERRORS:
            self.faults.append((rank, fault))

    @contextmanager
    def recovering(self) -> Iterator[None]:
        """Keep the error that ends the block, and go on after it."""
        try:
            yield
        except Fault as fault:
            self.report(fault)

    def _require_printable(self) -> None:
        code = self._code
        odd = [char for char in set(code) if char == "\ufffd" or not (char.isprintable() or char.isspace())]
        if odd:
            offset = min(map(code.index, odd))
            cause = f"remove the invisible character U+{ord(code[offset]):04X}"
            if code[offset] == "\ufffd":
                cause = "this is not UTF-8 text; save the file as UTF-8"
            raise InputError(cause, self.file, code.count("\n", 0, offset) + 1, offset - code.rfind("\n", 0, offset))


def require_sound(*sources: Source) -> None:
    """Raise the errors of these files, if they have any, in the order in which they stand.

    Of more than `MAX_ERRORS`, the kinds take turns, and a cause comes again only once every other has come.
    """
    faults = sorted([ranked for source in sources for ranked in source.faults], key=lambda ranked: ranked[0])
    errors = [(sources.index(fault.form.source), fault.as_error()) for _, fault in faults[:MAX_ERRORS]]
    if errors:
        errors.sort(key=lambda one: (one[0], one[1].line, one[1].column))
        raise InputError.of([*{str(error): error for _, error in errors}.values()])  # One file may be given twice.


def _token_chunks(code: str) -> Iterator[list[str]]:
    """The matches of `TOKEN`, found several times faster, and in pieces so that limits are heeded."""
    start = 0
    while start < len(code):
        budget.check()
        boundary = PARENTHESIS.search(code, start + CHUNK)
        end = boundary.end() if boundary else len(code)
        yield (
            code[start:end]
            .lower()
            .replace("(", " ( ")
            .replace(")", " ) ")
            .replace("?", " ?")
            .replace("\n", f" {LINE_END} ")
            .split()
        )
        start = end


def _closed_too_often(top: Form) -> Fault:
    definitions = [item for item in top if isinstance(item, Form) and item.head == "define"]
    if definitions and (last := definitions[-1]) is not top[-1]:
        cause = "the definition ends here, too early: there is a closing parenthesis too many, here or above"
        return Fault(cause, last, len(last))
    return Fault("this closing parenthesis has no opening one", top, len(top))


def _swallower(parent: Form) -> Form | None:
    """The form that most likely lacks its closing parenthesis: the first to hold what should come after it."""
    budget.tick()
    head = "and" if tuple(parent[:2]) in TIMES else parent.head
    for item in parent:
        if _is_swallowed(item, head):
            return parent
        if isinstance(item, Form) and (culprit := _swallower(item)):
            return culprit
    return None


def _is_swallowed(item: Form | str, head: str) -> bool:
    """Whether this is a keyword outside a section, a section inside another, or a form inside an atom."""
    if isinstance(item, str):
        return item[0] == ":" and head[:1] != ":"
    if item.head[:1] == ":":
        return head not in ("define", "")
    if item.head == "define":
        return head != ""
    return head[:1].isalpha() and head not in NESTING_WORDS and item.head != "either"


def _token_count(item: Form | str) -> int:
    return 1 if isinstance(item, str) else 2 + sum(map(_token_count, item))
