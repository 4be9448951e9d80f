"""`solve --plans`: the cheapest few plans, or the count of the optimal ones."""

import glob
import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from plansearch.cli.outputs import is_earlier_output
from plansearch.errors import InputError
from plansearch.files import is_stream
from plansearch.result import Result
from plansearch.view.terminal import text
from plansearch.wording import number

if TYPE_CHECKING:
    from plansearch.questions.listing import Listing

OPTIMAL_SHOWN = 10
MAX_PLANS = 1_000_000
PLAN_FIELDS = ("cost", "metric", "value", "optimal", "plan", "path")


def read_listing(word: str) -> "Listing":
    """The strategy that the value of `--plans` asks for."""
    from plansearch.questions.listing import Listing

    if word.lower() == "optimal":
        return Listing(count=OPTIMAL_SHOWN, only_optimal=True)
    if not (word.isdecimal() and 1 <= int(word) <= MAX_PLANS):
        raise InputError(f"{word!r} is neither `optimal` nor a number from 1 to {MAX_PLANS:,}")
    return Listing(count=int(word))


def plan_file_name(file: str, position: int) -> str:
    """F.1, F.2 and so on, as Fast Downward names them."""
    return file if is_stream(file) else f"{file}.{position}"


def plan_files(file: str, listing: "Listing", picture: str | None) -> list[str]:
    """The first file to be written, those that may be overwritten, and the plans of earlier runs."""
    names = glob.glob(f"{glob.escape(file)}.[1-9]*")  # noqa: PTH207 (the name need not split into folder and file)
    if picture:  # it may be a link to a plan that is yet to be written
        names.append(file + Path(picture).resolve().suffix)
    positions = {name: int(match[1]) for name in names if (match := re.fullmatch(r"\.([0-9]+)", name[len(file) :]))}
    in_the_way = [name for name, position in positions.items() if position <= listing.count]
    stale = [name for name in (file, *positions) if Path(name).is_file() and is_earlier_output(name)]
    return list(dict.fromkeys([plan_file_name(file, 1), *in_the_way, *stale]))


def report(result: Result[Any, Any], listing: "Listing", max_cost: float | None, as_json: bool) -> str:
    sys.set_int_max_str_digits(0)  # a count may have more digits than Python prints by default
    if as_json:
        each = (plan.to_json() for plan in listing.found.plans)
        plans = [{name: plan[name] for name in PLAN_FIELDS if name in plan} for plan in each]
        return json.dumps({**result.to_json(), "count": _count(listing), "plans": plans})
    lines = []
    for position, plan in enumerate(listing.found.plans, 1):
        lines += [f"Plan {position}, cost {number(plan.cost or 0)}:", *text.plan_lines(plan)]
    return text.report(result, *lines, _verdict(result, listing, max_cost))


def as_drawn(result: Any, listing: "Listing") -> Any:
    """All the optimal plans; or else the result, which holds one plan, with a note if there are others."""
    if listing.found.optimal or (count := len(listing.found.plans)) < 2:
        return listing.found.optimal or result
    return evolve(result, notes=(f"Only the first of the {count:,} plans is drawn.", *result.notes))


def _count(listing: "Listing") -> int | None:
    found = listing.found
    return found.optimal.count if found.optimal is not None else len(found.plans) if found.is_whole else None


def _verdict(result: Result[Any, Any], listing: "Listing", max_cost: float | None) -> str:
    count, shown = _count(listing), len(listing.found.plans)
    if result.cost is None:
        return text.verdict(result)
    if count is None:
        rest = f"there may be more plans than the {shown:,} shown"
        return f"{text.stopped(result.status)}. The optimal cost is {number(result.cost)}; {rest}."
    if listing.only_optimal:
        plans = "plan" if count == 1 else "plans"
        rest = f"; the first {shown} are shown" if shown < count else ""
        return f"Solved: {count:,} optimal {plans} of cost {number(result.cost)}{rest}."
    no_more = "; there are no more" if max_cost is None else f"; no other costs {number(max_cost)} or less"
    which = "the cheapest plan" if count == 1 else f"the {count:,} cheapest plans"
    return f"Solved: {which}{no_more if count < listing.count else ''}."
