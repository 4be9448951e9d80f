"""One run, ready to be sent to another process or machine."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from plansearch.bench.design.configurations import CODE, Configuration
from plansearch.bench.design.sources import Source
from plansearch.bench.results.rows import Row
from plansearch.solving import Problem
from plansearch.user_code.loading import split_reference
from plansearch.version import VERSION


@frozen(kw_only=True)
class Run:
    """A problem called `name` with a configuration, and the files that they need.

    `folder` is the current one. If the run is on copies of the files, their tree begins at `root`.
    """

    name: str
    problem: Problem
    configuration: Configuration
    settings: Mapping[str, Any]
    hash_seed: str  # fixed, so that users' sets of strings repeat their order, on any machine
    stated_cost: str | None
    folder: str
    sources: tuple[Source, ...]
    key: tuple[str, str]
    root: str = ""

    def on_copies(self, root: str) -> "Run":
        """Write the files under `root`, and give the same run on those."""
        words = [self.problem.domain, *self.problem.inputs, *(getattr(self.configuration, role) for role in CODE)]
        passed = [Path(self.folder, word).parent for word in words if word and "/../" in word]  # as `a` is by a/../b
        for folder in (Path(self.folder), *passed):
            if _normal(f"{root}{folder}").is_relative_to(root):
                Path(f"{root}{folder}").mkdir(parents=True, exist_ok=True)
        copies = {source.path: source.content for source in self.sources}
        for path, content in copies.items():
            Path(f"{root}{path.parent}").mkdir(parents=True, exist_ok=True)
            Path(f"{root}{path}").write_bytes(content)

        def place(word: Any) -> Any:
            is_absolute = word and word.startswith("/") and _normal(split_reference(word)[0]) in copies
            return root + word if is_absolute else word

        inputs = tuple(map(place, self.problem.inputs))
        options = {name: place(value) for name, value in self.problem.options.items()}
        problem = evolve(self.problem, domain=place(self.problem.domain), inputs=inputs, options=options)
        code = {role: place(getattr(self.configuration, role)) for role in CODE}
        return evolve(self, problem=problem, configuration=evolve(self.configuration, **code), root=root)

    def row(self, outcome: Mapping[str, Any]) -> Row:
        """The record of this run."""
        keys: dict[str, Any] = {"problem_key": self.key[0], "configuration_key": self.key[1]}
        return Row(plansearch=VERSION, **keys, **self._labels(), **self.settings, **outcome)

    def relabel(self, row: Row) -> Row:
        """A stored row of this run, which may stem from before a file was moved, under today's names."""
        return evolve(row, **self._labels())

    def _labels(self) -> dict[str, Any]:
        return {
            "problem": self.name,
            "configuration": self.configuration.name,
            "domain": self.problem.domain,
            "inputs": list(self.problem.inputs),
            "options": dict(self.problem.options),
            "stated_cost": self.stated_cost,
        }


def _normal(file: str) -> Path:
    return Path(os.path.normpath(file))
