"""An experiment, and the runs that it consists of."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf
from pathlib import Path

from attrs import Factory, field, frozen

from plansearch.bench.design.configurations import Configuration, settle
from plansearch.bench.design.problems import ProblemChoice, find_problems
from plansearch.bench.design.runs import Run
from plansearch.bench.design.sources import Source, Sources
from plansearch.bench.results.rows import LIMITS, SETTINGS
from plansearch.errors import InputError
from plansearch.files import FilePath
from plansearch.plugins import Found, load_plugin
from plansearch.runs.options import Options
from plansearch.solving import Problem
from plansearch.user_code.loading import is_reference

DEFAULT_SECONDS = 60.0
DEFAULT_MEGABYTES = 2048.0
WAITING_FACTOR = 10  # how much longer than its CPU limit a run may take, asleep or on a busy machine
MAX_RUNS = 1_000_000
LATER_SETTINGS = ("cpu_limit", "jit")  # part of a key only where they are set, so that stored keys still match


def _limit(value: float | None) -> float | None:
    return None if value is None or value == inf else float(value)


def default_time_limit(cpu_limit: float | None) -> float:
    """Beside a limit on CPU time, that on wall time only has to end a run that waits for ever."""
    return DEFAULT_SECONDS if cpu_limit is None else WAITING_FACTOR * max(cpu_limit, 1)


@frozen
class Experiment:
    """Every problem with every configuration, under the same limits.

    `domain` is a name or `FILE.py:NAME`. Each of `problems` is a file, a folder or a collection, or else the
    inputs of one problem in a tuple. `options` are the domain's, as text. `include` names further files that
    users' code reads. With `cold_start` each run starts Python anew, so that its times are those of a command.
    `cpu_limit` is in seconds of CPU time, which other work on the machine does not use up. `jit` runs a
    user's domain as machine code.
    """

    domain: str
    problems: Sequence[ProblemChoice] = ()
    configurations: Sequence[Configuration] = (Configuration(),)
    options: Mapping[str, str] = field(factory=dict, kw_only=True)
    cpu_limit: float | None = field(default=None, converter=_limit, kw_only=True)
    time_limit: float | None = field(
        default=Factory(lambda self: default_time_limit(self.cpu_limit), takes_self=True),
        converter=_limit,
        kw_only=True,
    )
    memory_limit: float | None = field(default=DEFAULT_MEGABYTES, converter=_limit, kw_only=True)
    max_expansions: int | None = field(default=None, kw_only=True)
    include: Sequence[FilePath] = field(default=(), kw_only=True)
    cold_start: bool = field(default=False, kw_only=True)
    jit: bool = field(default=False, kw_only=True)

    def runs(self) -> list[Run]:
        """The runs, problem by problem. Reads all files, and raises `InputError` for what is plainly wrong."""
        settings = {name: getattr(self, name) for name in SETTINGS}
        Options(**{name: settings[name] for name in LIMITS})
        if self.cpu_limit is not None and not self.cpu_limit > 0:
            raise InputError(f"cpu limit must be a number above 0, not {self.cpu_limit}")
        configurations = settle(self.configurations, self.domain)
        problems = find_problems(self.domain, self.problems)
        if (count := len(problems) * len(configurations)) > MAX_RUNS:
            raise InputError(f"these are {count:,} runs, and the limit is {MAX_RUNS:,}")
        sources = Sources()
        searches = [(each, *self._identify_configuration(each, problems[0], sources)) for each in configurations]
        folder = str(Path.cwd())
        runs = []
        for found in problems:
            problem_key, inputs = self._identify_problem(found, sources)
            for configuration, configuration_key, code in searches:
                run = Run(
                    name=found.name,
                    problem=self._problem(found, configuration.options),
                    configuration=configuration,
                    settings=settings,
                    hash_seed=os.environ.get("PYTHONHASHSEED") or "0",
                    stated_cost=self._stated_cost(found, configuration),
                    folder=folder,
                    sources=(*inputs, *code),
                    key=(problem_key, configuration_key),
                )
                runs.append(run)
        return runs

    def _problem(self, found: Found, further_options: Mapping[str, str]) -> Problem:
        options = {**self.options, **further_options}
        if clashes := options.keys() & found.options.keys():
            raise InputError(f"the problem {found.name} has its own --{min(clashes)}; yours would be ignored")
        options |= found.options
        return Problem(self.domain, found.inputs, {name: str(value) for name, value in options.items()}, jit=self.jit)

    def _stated_cost(self, found: Found, configuration: Configuration) -> str | None:
        """The optimal cost that the problem's collection states, if the options are those that it assumes."""
        if found.optimal_cost is None:
            return None
        ours, assumed = self._problem(found, configuration.options), {**found.cost_options, **found.options}
        applies = ours.keywords() == Problem(self.domain, found.inputs, assumed).keywords()
        return str(found.optimal_cost) if applies else None

    def _identify_problem(self, found: Found, sources: Sources) -> tuple[str, list[Source]]:
        problem = self._problem(found, {})
        _check(problem)
        words = {"domain": self.domain} | {f"input {index}": word for index, word in enumerate(problem.inputs)}
        words |= {f"--{name}": value for name, value in problem.options.items()}
        code = [self.domain, *problem.inputs] if is_reference(self.domain) else []
        return sources.identify(words, code, {}, _companions(problem))

    def _identify_configuration(
        self, configuration: Configuration, sample: Found, sources: Sources
    ) -> tuple[str, list[Source]]:
        _check(self._problem(sample, configuration.options))
        words = {"strategy": configuration.strategy or "", "heuristic": configuration.heuristic or ""}
        words |= {"policy": configuration.policy} if configuration.policy else {}
        words |= {f"--{name}": str(value) for name, value in configuration.options.items()}
        values = {"fast": configuration.fast, "weight": configuration.weight, "width": configuration.width}
        values |= {name: value for name in SETTINGS if (value := getattr(self, name)) or name not in LATER_SETTINGS}
        code = [self.domain, words["strategy"], words["heuristic"], configuration.policy or ""]
        return sources.identify(words, code, values, self.include)


def _companions(problem: Problem) -> list[FilePath]:
    """The files that its inputs name, as a ROS map names its image."""
    if not is_reference(problem.domain) and (named := getattr(load_plugin(problem.domain), "companions", None)):
        with suppress(InputError):  # the run will report it, as it will a missing file
            return list(filter(os.path.isfile, named(*problem.inputs)))
    return []


def _check(problem: Problem) -> None:
    if not is_reference(problem.domain):
        problem.keywords()
        if problem.jit:
            raise InputError(f"{problem.domain} is compiled already; jit is for a domain of your own")
    elif problem.options:
        raise InputError(f"{problem.domain} has no option --{next(iter(problem.options))}")
