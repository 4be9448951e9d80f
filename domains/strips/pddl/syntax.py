"""S-expressions with positions.

Words are plain strings in lower case, and a form knows only the number of its first token. That keeps reading
quick: a line and a column are worked out, by scanning again, for the one place that an error is about.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from plansearch.engine.limits import budget
from plansearch.errors import InputError

MAX_DEPTH = 100
CHUNK = 1 << 16
COMMENT = re.compile(r";[^\n]*")
PARENTHESIS = re.compile(r"[()]")
TOKEN = re.compile(r"[()]|\?[^\s()?]*|[^\s()?]+")
CONNECTIVES = ("and", "or", "not", "imply", "exists", "forall", "when")
NESTING_WORDS = ("define", *CONNECTIVES, "increase")


class Form(list["Form | str"]):
    """What stands between a pair of parentheses. `start` counts the tokens before the opening one."""

    __slots__ = ("start",)
    start: int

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

    def require_length(self, length: int, shape: str) -> None:
        """Refuse any other number of items, by showing the right `shape`."""
        if len(self) != length:
            raise Fault(f"{self.head} has the form {shape}, but here is {sketch(self)}", self)

    def unexpected(self, index: int, expected: str) -> "Fault":
        found = sketch(self[index]) if index < len(self) else "a closing parenthesis"
        return Fault(f"expected {expected}, but found {found}", self, index)


class Fault(Exception):
    """An error in `form`, or in its item at `index`. `locating` makes it an `InputError`."""

    def __init__(self, cause: str, form: Form, index: int | None = None) -> None:
        super().__init__(cause)
        self.token = form.start
        if index is not None:
            self.token += 1 + sum(map(_token_count, form[:index]))


def sketch(item: Form | str) -> str:
    """An item, shortened for a message."""
    if isinstance(item, str):
        return item if len(item) <= 60 else item[:60] + "..."
    parts = [sketch(part) if isinstance(part, str) else "(...)" for part in item[:5]]
    return f"({' '.join(parts)}{' ...' if len(item) > 5 else ''})"


@contextmanager
def locating(text: str) -> Iterator[None]:
    """Give a `Fault` in the forms of `text` its line and column."""
    try:
        yield
    except Fault as fault:
        code = COMMENT.sub("", text)
        token = next(islice(TOKEN.finditer(code), max(fault.token, 0), None), None)
        raise _error_at(str(fault), code, token.start() if token else 0) from None


def parse(text: str) -> Form:
    """All the items of a text, as one form. Call it inside `locating(text)`."""
    code = COMMENT.sub("", text)
    _require_printable(code)
    current = top = Form()
    top.start = position = -1
    enclosing: list[Form] = []
    for tokens in _token_chunks(code):
        for position, token in enumerate(tokens, position + 1):  # noqa: B020
            if token == "(":
                inner = Form()
                inner.start = position
                current.append(inner)
                enclosing.append(current)
                current = inner
                if len(enclosing) > MAX_DEPTH:
                    raise Fault(f"parentheses nest deeper than the limit of {MAX_DEPTH}", inner)
            elif token != ")":
                current.append(token)
            elif enclosing:
                current = enclosing.pop()
            else:
                raise _closed_too_often(top)
    if enclosing:
        raise Fault("this parenthesis is never closed", _swallower(top) or current)
    return top


def _token_chunks(code: str) -> Iterator[list[str]]:
    """The matches of `TOKEN`, found several times faster, and in pieces so that limits are heeded."""
    start = 0
    while start < len(code):
        budget.check()
        boundary = PARENTHESIS.search(code, start + CHUNK)
        end = boundary.end() if boundary else len(code)
        yield code[start:end].lower().replace("(", " ( ").replace(")", " ) ").replace("?", " ?").split()
        start = end


def _require_printable(code: str) -> None:
    odd = [char for char in set(code) if char == "\ufffd" or not (char.isprintable() or char.isspace())]
    if odd:
        offset = min(map(code.index, odd))
        if code[offset] == "\ufffd":
            raise _error_at("this is not UTF-8 text; save the file as UTF-8", code, offset)
        raise _error_at(f"remove the invisible character U+{ord(code[offset]):04X}", code, offset)


def _closed_too_often(top: Form) -> Fault:
    if len(top) > 1 and isinstance(first := top[0], Form) and first.head == "define":
        cause = "the definition ends here, too early: there is a closing parenthesis too many, here or above"
        return Fault(cause, first, len(first))
    return Fault("this closing parenthesis has no opening one", top, len(top))


def _swallower(parent: Form) -> Form | None:
    """The form that most likely lacks its closing parenthesis: the first to hold what should come after it."""
    budget.tick()
    for item in parent:
        if _is_swallowed(item, parent.head):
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
    return head[:1].isalpha() and head not in NESTING_WORDS and item.head != "either"


def _token_count(item: Form | str) -> int:
    return 1 if isinstance(item, str) else 2 + sum(map(_token_count, item))


def _error_at(cause: str, code: str, offset: int) -> InputError:
    return InputError(cause, None, code.count("\n", 0, offset) + 1, offset - code.rfind("\n", 0, offset))
