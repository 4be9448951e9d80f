"""A counterexample's problem as files that `solve` and `check` read back."""

import os
import sys
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import frozen

from plansearch.files import naming, read_text, write_text
from plansearch.plugins import Examples, load_plugin
from plansearch.solving import Problem
from plansearch.user_code.blame import is_users_file
from plansearch.user_code.loading import is_reference, split_reference
from plansearch.wording import plain

SCRIPT = "counterexample.py"
HEADER = '"""A problem on which `plansearch check` found a heuristic to be wrong."""\n\n'


@frozen
class ProblemFiles:
    """Texts by file name, the words that load them on a command line, and the problem as it is shown."""

    texts: dict[str, str]
    words: list[str]
    shown: str

    def indented(self) -> str:
        """The problem as a block for the terminal."""
        return "\n".join(f"  {plain(line)}" for line in self.shown.splitlines())

    def save(self, folder: Path) -> list[str]:
        """Write the files, in a numbered subfolder rather than over others. Returns the words that load them."""
        with naming(folder):
            places = (folder / f"counterexample-{number}" if number > 1 else folder for number in count(1))
            place = next(filter(self._fits, places))
            for name, text in self.texts.items():
                (place / name).parent.mkdir(parents=True, exist_ok=True)
                write_text(place / name, text)
        return [str(place / word) if split_reference(word)[0] in self.texts else word for word in self.words]

    def _fits(self, place: Path) -> bool:
        files = {place / name: text for name, text in self.texts.items()}
        return all(not file.exists() or file.read_text("utf-8", "replace") == text for file, text in files.items())


def problem_files(problem: Problem, domain: Any, *, generated: bool) -> ProblemFiles | None:
    """`domain`, which came from `problem`, as files. None if there is no way to write it down."""
    if not is_reference(problem.domain):
        plugin = load_plugin(problem.domain)
        return _plugin_files(problem.domain, plugin, domain) if isinstance(plugin, Examples) else None
    if generated:
        return _users_files(domain)
    file, name = split_reference(problem.domain)
    source = f"Problem({f'{Path(file).resolve()}:{name}'!r}, {problem.inputs!r}).load()"
    return _script(f"from plansearch.solving import Problem\n\nproblem = {source}\n", problem.domain)


def users_script(domain: Any) -> str | None:
    """Python source that makes a domain of a user's class again, as `problem`. None if there is no way."""
    files = _users_files(domain)
    return files.texts[SCRIPT] if files else None


def _plugin_files(name: str, plugin: Examples, domain: Any) -> ProblemFiles:
    with TemporaryDirectory() as folder:
        words = [word.removeprefix(folder + os.sep) for word in plugin.save(domain, Path(folder))]
        files = sorted(file for file in Path(folder).rglob("*") if file.is_file())
        texts = {str(file.relative_to(folder)): read_text(file) for file in files}
    options = " ".join(word for word in words if word not in texts)
    return ProblemFiles(texts, [name, *words], "\n".join(filter(None, [*map(str.rstrip, texts.values()), options])))


def _users_files(domain: Any) -> ProblemFiles | None:
    """Python source that makes the domain again: its `repr` if that does, or else its attributes."""
    kind, fields = type(domain), getattr(domain, "__dict__", None)
    module = sys.modules.get(kind.__module__)
    if module is None or not is_users_file(getattr(module, "__file__", None) or ""):
        return None
    by_fields = f"problem = object.__new__({kind.__name__})\nvars(problem).update({fields!r})\n"
    for source, shown in ((f"problem = {domain!r}\n", repr(domain)), (by_fields, f"{kind.__name__} with {fields!r}")):
        if (names := _names_needed(source, vars(module), domain)) is not None:
            imports = "".join(f"{name} = load_reference({f'{module.__file__}:{name}'!r})\n" for name in names)
            return _script(f"from plansearch.user_code import load_reference\n\n{imports}{source}", shown)
    return None


def _names_needed(source: str, namespace: dict[str, Any], domain: Any) -> list[str] | None:
    """The names that `source` takes from `namespace`; None unless it makes a `problem` just like `domain`."""
    scope = dict(namespace)
    try:
        code = compile(source, SCRIPT, "exec")
        exec(code, scope)
        alike = scope["problem"] == domain or vars(scope["problem"]) == vars(domain)
    except Exception:  # a repr may be anything
        return None
    return [name for name in code.co_names if name in namespace and name != "problem"] if alike else None


def _script(source: str, shown: str) -> ProblemFiles:
    return ProblemFiles({SCRIPT: HEADER + source}, [f"{SCRIPT}:problem"], shown)
