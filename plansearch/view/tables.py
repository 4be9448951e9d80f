"""Tables of text, for a terminal, as Markdown and as LaTeX. A cell is never taken for markup."""

import re
from collections.abc import Collection, Sequence

from attrs import frozen

from plansearch.files import FilePath, kind_of, write_text
from plansearch.view.columns import width
from plansearch.wording import plain

MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$]")
LATEX_SIGNS = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {sign: "{" + sign + "}" for sign in "[*`'"}  # else part of the line break before, or of a ligature
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


@frozen
class Table:
    """Cells under headings. The columns whose indices are in `left` hold words, and the others figures."""

    headings: Sequence[str]
    lines: Sequence[Sequence[str]]
    left: Collection[int] = (0,)

    def text(self) -> str:
        """As wide as it needs: on a narrow terminal a wrapped line is better than a number cut short."""
        rows = self._rows()
        widths = [max(map(width, column)) for column in zip(*rows, strict=True)]

        def pad(index: int, cell: str) -> str:
            gap = " " * (widths[index] - width(cell))
            return cell + gap if index in self.left else gap + cell

        head, *body = ("  ".join(pad(*each) for each in enumerate(row)).rstrip() for row in rows)
        return "\n".join([head, "-" * (sum(widths) + 2 * len(widths) - 2), *body])

    def markdown(self) -> str:
        """A pipe table."""
        head, *body = ([MARKDOWN_SIGNS.sub(r"\\\g<0>", cell) for cell in row] for row in self._rows())
        rule = ["---" if index in self.left else "---:" for index in range(len(head))]
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))

    def latex(self) -> str:
        """A `tabular` that needs no package."""
        head, *body = (" & ".join(map(_as_latex, row)) + r" \\" for row in self._rows())
        columns = "".join("l" if index in self.left else "r" for index in range(len(self.headings)))
        return "\n".join([rf"\begin{{tabular}}{{{columns}}}", head, r"\hline", *body, r"\end{tabular}"])

    def _rows(self) -> list[list[str]]:
        return [[plain(cell) for cell in row] for row in (self.headings, *self.lines)]


FORMATS = {"md": Table.markdown, "tex": Table.latex}


def table_kind(file: FilePath) -> str:
    return kind_of(file, "a table", FORMATS)


def write_tables(file: FilePath, tables: Sequence[Table]) -> None:
    """Write Markdown or LaTeX, as the file's suffix asks."""
    write_text(file, "\n\n".join(map(FORMATS[table_kind(file)], tables)) + "\n")


def _as_latex(cell: str) -> str:
    return re.sub("-(?=-)", "-{}", cell.translate(LATEX_SIGNS))
