"""Inside a run's own process: solve, report through a pipe, and exit."""

import faulthandler
import json
import os
import pickle
import signal
import sys
import time
from math import isfinite
from pathlib import Path
from typing import Any, NoReturn

from attrs import asdict

from plansearch.bench.design.runs import Run
from plansearch.bench.results.rows import BAD_INPUT, ERROR, LIMITS
from plansearch.engine.limits import budget
from plansearch.errors import InputError
from plansearch.problems.traits import Traits
from plansearch.result import Result, Status
from plansearch.runs.options import Options
from plansearch.solving import Answer, is_discounted, solve
from plansearch.user_code.blame import is_users_fault, users_traceback
from plansearch.wording import number

CPU_POLL_SECONDS = 0.02
SEARCH = ("strategy", "heuristic", "fast", "weight", "width")


def perform(run: Run, pipe: int) -> NoReturn:
    """Write the outcome of `run` to `pipe` as JSON. The process ends without freeing its states."""
    faulthandler.enable()
    sys.dont_write_bytecode = True  # cached code is known by the second, which misses a quick edit
    if root := run.root:  # the user's folder may be on the path already; its copy must come first
        sys.path[:0] = [root + entry for entry in sys.path if Path(root + entry).is_dir()]
    with open(pipe, "w", closefd=False) as stream:
        json.dump(_outcome(run), stream)
    os._exit(0)


def _outcome(run: Run) -> dict[str, Any]:
    try:
        if run.settings["cpu_limit"] is not None:
            _limit_cpu_time(run.settings["cpu_limit"])
        os.chdir(run.root + run.folder)
        search = {name: getattr(run.configuration, name) for name in SEARCH}
        options = Options(**search, **{name: run.settings[name] for name in LIMITS}, explain=False)
        return _describe(solve(run.problem, options, given=run.configuration.policy, a_star_is_default=True))
    except InputError as error:
        return {"status": BAD_INPUT, "message": str(error)}
    except BaseException as error:
        if is_users_fault(error):
            return {"status": ERROR, "message": users_traceback(error).strip()}
        import traceback

        return {"status": ERROR, "message": f"Internal error of plansearch. {traceback.format_exc().strip()}"}


def _limit_cpu_time(seconds: float) -> None:
    """End the search as its time limit would, once the process has computed for that long."""

    def ring(*_: object) -> None:
        # The timer counts clock ticks, and on a busy machine runs ahead of the true CPU time.
        if time.process_time() >= seconds and (outermost := budget.current()):
            while outermost.outer:
                outermost = outermost.outer
            raise budget.LimitReached(Status.TIME_LIMIT, outermost, f"CPU limit of {number(seconds)} s")

    signal.signal(signal.SIGPROF, ring)
    signal.setitimer(signal.ITIMER_PROF, max(seconds - time.process_time(), 1e-6), CPU_POLL_SECONDS)


def _describe(result: Answer) -> dict[str, Any]:
    if result.status is Status.INTERRUPTED:  # Ctrl-C never reaches this process
        return {"status": ERROR, "message": "your code raised KeyboardInterrupt"}
    return {
        "status": str(result.status),
        **{name: _number(getattr(result, name)) for name in ("value", "bound", "gap")},
        **(_of_plan(result) if isinstance(result, Result) else _of_policy(result)),
        "maximize": result.maximize,
        "optimal": bool(result.optimal),
        "strategy": result.strategy or None,
        "heuristic": result.heuristic,
        "message": " ".join(result.notes),
        **asdict(result.stats),
    }


def _of_plan(result: Result[Any, Any]) -> dict[str, Any]:
    figures = {name: _number(getattr(result, name)) for name in ("cost", "metric", "lower_bound")}
    steps = None if result.actions is None else len(result.actions)
    return figures | {"steps": steps, "metric_sense": _metric_sense(result)}


def _of_policy(policy: Any) -> dict[str, Any]:
    return {"is_policy": True, "success": None if is_discounted(policy.domain) else policy.success}


def _metric_sense(result: Result[Any, Any]) -> str:
    """Empty where the cost ranks the plans too."""
    objective = None if result.domain is None else Traits(result.domain).rules.objective
    if objective is None or not objective.is_metric or objective.value_at:
        return ""
    return "maximize" if result.maximize else "minimize"


def _number(value: float | None) -> float | None:
    if value is None or isinstance(value, int):
        return value
    return float(value) if isfinite(value) else None


if __name__ == "__main__":
    perform(pickle.loads(bytes.fromhex(sys.argv[1])), int(sys.argv[2]))
