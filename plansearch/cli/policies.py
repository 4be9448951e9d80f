"""What `solve` says of a policy, and of its simulated runs."""

import json
from contextlib import suppress
from math import fsum, inf
from time import monotonic
from typing import Any

from attrs import asdict, frozen

from plansearch.policies.policy import Policy
from plansearch.problems.traits import Traits
from plansearch.result import Status
from plansearch.scene import describe
from plansearch.solving import is_discounted
from plansearch.view.terminal import text
from plansearch.wording import plain

MAX_STEPS = 100_000
MOST_LISTED = 20


@frozen
class Simulation:
    """Of `count` runs, how many succeeded, and the mean value of those, or with a discount of all.

    Those that were `cut_off` for their length have neither succeeded nor failed.
    """

    count: int
    successes: int
    mean: float | None
    cut_off: int

    def __str__(self) -> str:
        mean = "" if self.mean is None else f", with a mean value of {self.mean:.6g}"
        successes = f": {self.successes:,} succeeded" if self.successes or not mean else ""
        cut = f" Cut off after {MAX_STEPS:,} steps, before their end: {self.cut_off:,}." if self.cut_off else ""
        return f"Simulated {self.count:,} run{'s' * (self.count != 1)}{successes}{mean}.{cut}"


def simulate(policy: Policy[Any, Any], count: int, time_limit: float | None) -> Simulation:
    """The runs with the seeds from 0, or as many as come before Ctrl-C or the end of the search's `time_limit`."""
    left = inf if time_limit is None else time_limit - policy.stats.setup_seconds - policy.stats.search_seconds
    deadline, values, done, successes, cut_off = monotonic() + left, [], 0, 0, 0
    with suppress(KeyboardInterrupt):
        while done < count and monotonic() < deadline:
            run = policy.run(done, MAX_STEPS)
            done += 1
            successes += (has_won := run.status is Status.SOLVED)
            cut_off += not has_won and len(run.actions or ()) == MAX_STEPS
            if has_won or is_discounted(policy.domain):
                values.append(run.value or 0)
    return Simulation(done, successes, fsum(values) / len(values) if values else None, cut_off)


def report(policy: Policy[Any, Any], runs: int | None, time_limit: float | None, as_json: bool) -> str:
    """The policy's figures, with those of that many runs."""
    simulation = simulate(policy, runs, time_limit) if runs and policy else None
    if as_json:
        return json.dumps(policy.to_json() | ({"runs": asdict(simulation)} if simulation else {}))
    return text.report(policy, *_actions(policy), policy.verdict(), *([str(simulation)] if simulation else []))


def _actions(policy: Policy[Any, Any]) -> list[str]:
    if len(policy) > MOST_LISTED:
        return [f"The policy has {len(policy):,} states; --plan-file saves it, and --draw shows it."]
    changing = Traits(policy.domain).without_static_facts
    return [f"  in {plain(describe(policy.domain, changing(state)))}: {plain(policy[state])}" for state in policy]
