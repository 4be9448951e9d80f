"""From the words of a command line to the problems that they stand for."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from attrs import evolve

from plansearch.errors import InputError
from plansearch.files import FilePath
from plansearch.plugins import Finder, Found, load_plugin
from plansearch.user_code.loading import is_reference, split_reference

ProblemChoice = FilePath | Sequence[FilePath] | Found


def find_problems(domain: str, choices: Sequence[ProblemChoice]) -> list[Found]:
    """The problems in a fixed order, each once and with a name of its own.

    A word is a file, a folder or a collection. A sequence of words is the inputs of exactly one problem.
    """
    words = [os.fspath(each) for each in choices if isinstance(each, str | os.PathLike)]
    found = list(_from_words(domain, words)) if words or not choices else []
    for choice in choices:
        if not isinstance(choice, str | os.PathLike):
            found.append(choice if isinstance(choice, Found) else _one_problem(*(os.fspath(each) for each in choice)))
    distinct: dict[object, Found] = {}
    for problem in found:
        distinct.setdefault((tuple(map(os.path.abspath, problem.inputs)), *problem.options.items()), problem)
    return _renamed(_renamed(list(distinct.values()), _with_folder), _in_full)


def _from_words(domain: str, words: list[str]) -> Iterator[Found]:
    plugin = None if is_reference(domain) else load_plugin(domain)
    if not words:
        if plugin and plugin.inputs:
            raise InputError(f"name the problems: {domain} takes {' '.join(plugin.inputs)}, or folders of them")
        yield Found(split_reference(domain)[1] or domain, ())
    elif plugin and isinstance(plugin, Finder):
        for file, _ in map(split_reference, words):
            if not os.path.exists(file):  # noqa: PTH110 (Path raises if a word is too long)
                raise InputError("there is no such file or folder", file)
        if len(plugin.inputs) == 2 and _begins_with_shared_input(plugin, words):
            yield from _share_first_input(plugin, words[0], words[1:])
        else:
            yield from _ask_finder(plugin, words)
    else:
        shared = min(max(len(plugin.inputs) - 1, 0), len(words) - 1) if plugin else 0
        for word in words[shared:]:
            yield from (_one_problem(*words[:shared], file) for file in _files(word))


def _ask_finder(finder: Finder, words: list[str]) -> list[Found]:
    """A file that is no problem may be named if a problem needs it, as with `*.pddl`."""
    found = {word: list(finder.find(word)) for word in words}
    needed = {Path(file).resolve() for problems in found.values() for each in problems for file in each.inputs[:-1]}
    for word, problems in found.items():
        if not problems and Path(word).resolve() not in needed:
            raise InputError("there are no problems in it", word)
    return [problem for problems in found.values() for problem in problems]


def _share_first_input(finder: Finder, first: str, words: list[str]) -> Iterator[Found]:
    suffix = Path(first).suffix.lower()
    for word in words:
        found = _try_finder(finder, word)
        if found is None:
            alike = [file for file in _files(word) if file == word or Path(file).suffix.lower() == suffix]
            found = [_one_problem(file) for file in alike if _try_finder(finder, file) != []]
        if not found:
            raise InputError("there are no problems in it", word)
        yield from (evolve(each, inputs=(first, each.inputs[-1])) for each in found)


def _begins_with_shared_input(finder: Finder, words: list[str]) -> bool:
    """Whether the words read DOMAIN.pddl PROBLEM.pddl...: the first, and no other, is a file that is no problem."""
    if len(words) < 2 or not Path(words[0]).is_file() or _try_finder(finder, words[0]):
        return False
    return all(Path(word).is_dir() or _try_finder(finder, word) != [] for word in words[1:])


def _try_finder(finder: Finder, word: str) -> list[Found] | None:
    """None if the finder misses the problem's other input."""
    try:
        return list(finder.find(word))
    except InputError:
        return None


def _files(word: str) -> list[str]:
    """The visible files in a folder; any other word as it is."""
    if not os.path.isdir(word):  # noqa: PTH112 (Path raises if a word is too long)
        return [word]
    visible = [path for path in Path(word).rglob("*") if "/." not in f"/{path.relative_to(word)}"]
    if files := sorted(str(path) for path in visible if path.is_file()):
        return files
    raise InputError("there are no problems in it", word)


def _one_problem(*inputs: str) -> Found:
    is_file = bool(inputs) and os.path.isfile(inputs[-1])  # noqa: PTH113 (Path raises if a word is too long)
    return Found(Path(inputs[-1]).stem if is_file else " ".join(inputs), inputs)


def _renamed(problems: list[Found], longer_name: Callable[[Found], str]) -> list[Found]:
    uses = Counter(each.name for each in problems)
    return [evolve(each, name=longer_name(each)) if uses[each.name] > 1 else each for each in problems]


def _with_folder(problem: Found) -> str:
    return f"{Path(*problem.inputs[-1:]).absolute().parent.name}/{problem.name}"


def _in_full(problem: Found) -> str:
    return " ".join([*problem.inputs, *(f"{name}={value}" for name, value in problem.options.items())])
