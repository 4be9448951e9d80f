"""What is raised about users' input."""

import os


class InputError(ValueError):
    """Bad or unsupported input. It prints as `FILE:LINE:COLUMN: cause`, as far as those are known."""

    def __init__(
        self,
        cause: str,
        file: str | os.PathLike[str] | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause, self.file, self.line, self.column = cause, file, line, column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part is not None)
        if self.file is None and place:
            place = f"line {place}"
        return f"{place}: {self.cause}" if place else self.cause


class DomainError(InputError):
    """A domain, heuristic or strategy broke its protocol: a negative cost, say."""


class InvalidPlan(Exception):
    """A validator's verdict. The message names the first step that fails, and why."""
