"""Telling a heuristic that hangs from a check that is merely long."""

import traceback
from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

from plansearch.engine.limits.budget import LimitReached
from plansearch.user_code.blame import is_ours, is_users_file, short_path

Answer = TypeVar("Answer")
SUSPECT_SECONDS = 0.5


class Stopwatch:
    """Times the calls into a user's heuristic. If a limit or Ctrl-C ends a long one, `hang` says where it was."""

    def __init__(self) -> None:
        self.hang: str | None = None
        self._made = monotonic()
        self._called: float | None = None

    def waited(self) -> float:
        """The seconds that the call in progress has taken; 0 between calls."""
        return 0.0 if self._called is None else monotonic() - self._called

    def call(self, function: Callable[[Any], Answer], argument: Any, describe: Callable[[Any], str]) -> Answer:
        """`function(argument)`. `describe(argument)` names the call."""
        self._called = monotonic()
        try:
            return function(argument)
        except SystemExit as error:  # exit code 0 would say "admissible"
            raise RuntimeError("the heuristic called exit()").with_traceback(error.__traceback__) from None
        except (LimitReached, KeyboardInterrupt) as stop:
            waited, self._called = self.waited(), None
            if waited >= min(SUSPECT_SECONDS, (monotonic() - self._made) / 2):
                self.hang = f"{describe(argument)} gave no answer in {waited:.1f} s{_place(stop)}"
            raise
        finally:
            self._called = None


def _place(stop: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(stop.__traceback__) if not is_ours(frame.filename)]
    frames = [frame for frame in frames if is_users_file(frame.filename)][-1:] or frames[:1]
    return "".join(f"; it was at {short_path(each.filename)}:{each.lineno}: {each.line}" for each in frames) or "."
