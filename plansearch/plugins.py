"""Domain plugins: how the command line finds, reads and offers a domain.

A package registers one under the entry-point group `plansearch.domains`, as the built-in domains do. Only
`DomainPlugin` is required; each further protocol here unlocks one more command.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from attrs import field, frozen

from plansearch.errors import InputError
from plansearch.problems.heuristics import Heuristic
from plansearch.protocols import Domain
from plansearch.user_code.folders import PLUGIN_GROUP
from plansearch.wording import did_you_mean

if TYPE_CHECKING:
    from decimal import Decimal
    from importlib.metadata import EntryPoint

    from hypothesis.strategies import SearchStrategy

REQUIRED_MEMBERS = ("summary", "inputs", "options", "heuristics", "load")


@frozen
class Option:
    """A plugin's command-line option `--name VALUE`. `parse` raises ValueError if the value is bad.

    A `repeatable` one may be given several times, and its value is then a list, even of one. As text, it has one value
    a line.
    """

    name: str
    help: str
    metavar: str = "VALUE"
    parse: Callable[[str], Any] = str
    choices: Sequence[str] = ()
    repeatable: bool = field(default=False, kw_only=True)

    @property
    def keyword(self) -> str:
        """The name as a keyword argument."""
        return self.name.replace("-", "_")

    def read(self, text: str) -> Any:
        """The value of the option."""
        return [self._read_one(line) for line in text.split("\n")] if self.repeatable else self._read_one(text)

    def _read_one(self, text: str) -> Any:
        if self.choices and (text := text.lower()) not in self.choices:
            raise InputError(f"--{self.name} takes {', '.join(self.choices)}, not {text}")
        try:
            return self.parse(text)
        except InputError as error:
            raise InputError(f"--{self.name}: {error}") from None
        except ValueError as error:
            raise InputError(f"--{self.name} {text}: expected {self.metavar} ({error})") from None


def read_options(options: Sequence[Option], given: Mapping[str, str]) -> dict[str, Any]:
    """Keyword arguments from options given as text, by name. Those not given are left out."""
    by_name = {option.name: option for option in options}
    for name in given:
        if name not in by_name:
            raise InputError(f"this domain has no option --{name}{did_you_mean(name, by_name)}")
    return {by_name[name].keyword: by_name[name].read(text) for name, text in given.items()}


@runtime_checkable
class DomainPlugin(Protocol):
    """A domain that `solve`, `validate`, `check`, `bench` and `list` know by name.

    An optional `heavy_imports` names the modules that it imports late; `bench` loads them before it times a run.
    With optional `suffixes`, such as (".pddl",), a command may name such a file and leave out the domain's name.
    Optional `recognizes(file)` allows that for a file with any suffix, by its content.
    Optional `companions(*inputs)` lists the further files that the inputs name, so that `bench` sees them change.
    Optional `strategies` are its domains' own, and `default_strategy` is None if that depends on the problem.
    Optional `module_aliases` map a name that users' files import, and lack, to the module that stands in for it.
    """

    @property
    def summary(self) -> str:
        """One line for `plansearch list`."""

    @property
    def inputs(self) -> Sequence[str]:
        """The names of the arguments of `load`, for help texts: ["TRACK"], say."""

    @property
    def options(self) -> Sequence[Option]:
        """The options that `load` takes as keywords."""

    @property
    def heuristics(self) -> Sequence[Heuristic | Callable[..., float]]:
        """Every heuristic that its domains may have in their own `heuristics`."""

    @property
    def load(self) -> Callable[..., Domain[Any, Any]]:
        """`load(*inputs, **options)` reads a problem, or raises `InputError`."""


@runtime_checkable
class Examples(Protocol):
    """A plugin with which `check` needs no problem."""

    @property
    def examples(self) -> "Callable[..., SearchStrategy[Any]]":
        """`examples(**options)` is a Hypothesis strategy for small domains."""

    def save(self, domain: Any, folder: Path) -> list[str]:
        """Write an example to `folder`. Returns the inputs and options that load it again."""


@runtime_checkable
class Referee(Protocol):
    """A plugin that can validate a plan without preparing a search."""

    @property
    def referee(self) -> Callable[..., Any]:
        """`referee(*inputs, **options)` gives an object with the domain's `validate(actions)`."""


@runtime_checkable
class Generator(Protocol):
    """A plugin for `generate`."""

    @property
    def generator_options(self) -> Sequence[Option]:
        """The options that `generate` takes as keywords."""

    @property
    def generate(self) -> Callable[..., str]:
        """`generate(seed, **options)` gives the text of a problem file."""


@frozen
class Found:
    """A problem that `Finder.find` found: its name in tables, and how to load it.

    A collection may state the problem's `optimal_cost`. It holds under the values that `cost_options` gives to the
    plugin's other options, as text, and with all the rest left out. `bench` reports where a run contradicts it.
    """

    name: str
    inputs: tuple[str, ...]
    options: Mapping[str, str] = field(factory=dict)
    optimal_cost: "Decimal | None" = field(default=None, kw_only=True)  # with the digits that were stated
    cost_options: Mapping[str, str] = field(factory=dict, kw_only=True)


@runtime_checkable
class Finder(Protocol):
    """A plugin that lets `bench` take folders and collections of problems."""

    def find(self, word: str) -> Iterable[Found]:
        """The problems that one command-line word stands for, in a fixed order."""


@runtime_checkable
class Preloader(Protocol):
    """A plugin with which `bench` reads a file once for all the problems in it."""

    @property
    def preload(self) -> Callable[..., object]:
        """`preload(*inputs)` fills a cache that `load` uses, in the process from which each run is forked."""


@frozen
class Finding:
    """A likely slip in a model. `check` names its kind, as in "unused-object"."""

    file: str
    line: int
    check: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message} [{self.check}]"


@runtime_checkable
class Linter(Protocol):
    """A plugin for `lint`."""

    @property
    def lint(self) -> Callable[..., Iterable[Finding]]:
        """`lint(*inputs)` gives what looks wrong. Any inputs after the first may be left out."""


@cache
def _entry_points() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {entry.name.lower(): entry for entry in entry_points(group=PLUGIN_GROUP)}


def plugin_names() -> list[str]:
    """The names of the installed domains."""
    return sorted(_entry_points())


def is_plugin(name: str) -> bool:
    """Whether a domain is installed under this name, in any letter case."""
    return _built_in(name) is not None or name.lower() in _entry_points()


def _built_in(name: str) -> Any:
    """The plugin of our own package of this name. Reading the entry points would be a tenth of a small solve."""
    package = f"{PLUGIN_GROUP}.{name.lower()}"
    return import_module(f"{package}.plugin").PLUGIN if name.isalpha() and find_spec(package) else None


def plugin_for_file(file: str) -> str | None:
    """The first domain that has the suffix of `file` among its `suffixes`, or else that `recognizes` it."""
    tests: list[Callable[[Any], bool]] = [
        lambda plugin: Path(file).suffix.lower() in plugin.suffixes,
        lambda plugin: plugin.recognizes(file),
    ]
    for claims in tests:
        for name in plugin_names():
            with suppress(Exception):  # Both are optional, and someone else's broken package must not hide the rest.
                if claims(load_plugin(name)):
                    return name
    return None


@cache
def load_plugin(name: str) -> DomainPlugin:
    """The installed domain called `name`, in any letter case. Its entry point gives a plugin, or a class of one."""
    if not is_plugin(name):
        hint = did_you_mean(name, plugin_names())
        raise InputError(f"there is no domain {name} (choose from {', '.join(plugin_names())}, or FILE.py:NAME){hint}")
    loaded = _built_in(name) or _entry_points()[name.lower()].load()
    plugin: DomainPlugin = loaded() if isinstance(loaded, type) else loaded
    # `isinstance` would evaluate a property, which may be one so that its imports can wait.
    if not all(hasattr(type(plugin), member) or hasattr(plugin, member) for member in REQUIRED_MEMBERS):
        raise InputError(f"the plugin {name} needs {', '.join(REQUIRED_MEMBERS)}")
    return plugin
