"""Users' text, fitted to a monospaced font's columns. A Chinese character or an emoji takes two, an accent none."""

from bisect import bisect_right

from plansearch.wording import plain


def printable(text: str) -> str:
    """Text with its line breaks, and with no other control character."""
    return "\n".join(map(plain, text.split("\n")))


def width(line: str) -> int:
    """How many columns a line takes."""
    if line.isascii():
        return len(line)
    from rich.cells import cell_len

    return cell_len(line)


def shorten(text: object, columns: int) -> str:
    """One line of at most that many columns. It keeps its end too, which is often where two actions differ."""
    line = plain(text.replace("\n", " ") if isinstance(text, str) else text)
    if width(line) <= columns:
        return line
    head = _head(line, columns // 2)
    return head + "…" + _head(line[::-1], columns - 1 - width(head))[::-1]


def wrap(line: str, columns: int) -> list[str]:
    """Lines that break at spaces, where there are any."""
    lines = []
    while len(head := _head(line, columns) or line[:1]) < len(line):
        if " " in line[1 : len(head) + 1]:
            head = line[: line.rindex(" ", 1, len(head) + 1)]
        lines.append(head)
        line = line[len(head) :].lstrip(" ")
    return [*lines, line] if line else lines


def _head(line: str, columns: int) -> str:
    ends = range(min(len(line), 8 * columns) + 1)  # no script piles more marks on a letter
    return line[: bisect_right(ends, columns, key=lambda end: width(line[:end])) - 1]
