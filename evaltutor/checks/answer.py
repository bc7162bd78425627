"""How a check reaches an answer, whether it lives in this process or in another."""

import contextlib
import copy
import dis
import functools
import inspect
import io
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from evaltutor.checks.values import plain

MAX_ERROR_CHARS = 400
MAX_PRINTED_CHARS = 1000


@dataclass(frozen=True)
class Reply:
    """What one call gave: a plain value, or an exception's type, text and source line.

    `printed` is the start of what the call printed or displayed.
    """

    value: Any = None
    error: str | None = None
    detail: str = ""
    line: str = ""
    printed: str = field(default="", compare=False)


@dataclass(frozen=True)
class Answer:
    """A function, reached through `call`, or else a plain `value`.

    `uses` holds the names that the function's code takes from libraries, and `reads` the
    learner's global names that it depends on.
    """

    call: Callable[..., Reply] | None = None
    value: Any = None
    uses: frozenset[str] = field(default_factory=frozenset)
    reads: frozenset[str] = field(default_factory=frozenset)
    # Makes many calls in one trip, where the function lives in another process.
    call_each: Callable[[list[tuple[Any, ...]]], list[Reply]] | None = None
    # Is told, in a sentence, how far a long check has come.
    on_progress: Callable[[str], None] = lambda _: None


def local_answer(thing: Any) -> Answer:
    if not callable(thing):
        return Answer(value=None if thing is Ellipsis else plain(thing))
    found = dependencies(thing)
    aliased = (each.value.__name__ for each in found if inspect.isfunction(each.value))
    return Answer(
        call=functools.partial(invoke, thing),
        uses=frozenset(library_names(thing)),
        reads=frozenset([*(each.name for each in found), *aliased]),
    )


def is_learners_own(thing: Any) -> bool:
    """Whether a function, class or module comes from the notebook or from a module beside it."""
    if isinstance(thing, functools.partial):
        return is_learners_own(thing.func)
    name = thing.__name__ if inspect.ismodule(thing) else str(getattr(thing, "__module__", ""))
    if name == "__main__":
        return True
    file = getattr(sys.modules.get(name), "__file__", None)
    is_library = name.partition(".")[0] in {*_LIBRARIES, *sys.stdlib_module_names}
    return bool(file) and not is_library and "-packages" not in str(file)


class Dependency(NamedTuple):
    """A value that a function reads. `is_global` is true of a global of the notebook itself."""

    name: str
    value: Any
    is_global: bool = False


def dependencies(function: Any) -> list[Dependency]:
    """What a function reads, itself or through the learner's helpers, classes and modules."""
    found: list[Dependency] = []
    waiting, seen = [function], {}
    while waiting:
        if id(value := waiting.pop()) in seen or not is_learners_own(value):
            continue
        seen[id(value)] = value
        if isinstance(value, functools.partial):
            waiting.append(value.func)
        elif inspect.isfunction(value := inspect.unwrap(value)):
            found += (read := list(_read_by(value)))
            waiting += [each.value for each in read]
        elif not inspect.ismodule(value):
            waiting += vars(value if isinstance(value, type) else type(value)).values()
    return found


def _read_by(function: FunctionType) -> Iterator[Dependency]:
    names, namespace = list(names_in(function.__code__)), function.__globals__
    for name in (name for name, is_global in names if is_global and name in namespace):
        yield Dependency(name, value := namespace[name], function.__module__ == "__main__")
        if inspect.ismodule(value) and is_learners_own(value):
            yield from (Dependency(n, vars(value)[n]) for n, _ in names if n in vars(value))
    for default in (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()):
        yield Dependency("", default)


class _Printed(io.TextIOBase):
    """Keeps one character more than is shown, so that a cut can be told."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_PRINTED_CHARS + 1 - len(self.text)]
        return len(text)


@contextlib.contextmanager
def _display_as_print() -> Iterator[None]:
    """For a while, make IPython's `display` print the plain text of what it is given."""
    ipython = sys.modules.get("IPython")
    if ipython is None or (shell := ipython.get_ipython()) is None:
        yield
        return
    publisher, usual = shell.display_pub, shell.display_pub.publish
    publisher.publish = lambda data, *_, **__: print(data.get("text/plain", ""))
    try:
        yield
    finally:
        publisher.publish = usual


def invoke(function: Callable[..., Any], *arguments: Any) -> Reply:
    """Call `function` on its own copy of the arguments. Its printing is kept, and warnings dropped."""
    arguments, printed = copy.deepcopy(arguments), _Printed()
    try:
        with (
            contextlib.redirect_stdout(printed),
            contextlib.redirect_stderr(printed),
            _display_as_print(),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            return Reply(plain(function(*arguments)), printed=printed.text)
    except (Exception, SystemExit) as error:
        return Reply(
            error=type(error).__name__,
            detail=str(error)[:MAX_ERROR_CHARS],
            line=_learners_line(error, function),
            printed=printed.text,
        )


def _learners_line(error: BaseException, function: Callable[..., Any]) -> str:
    """The last line of the traceback that the learner wrote."""
    namespace = getattr(inspect.unwrap(function), "__globals__", None)
    lines = [
        linecache.getline(frame.f_code.co_filename, number or 0)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    return lines[-1].strip()[:MAX_ERROR_CHARS] if lines else ""


def library_names(function: Any, seen: set[int] | None = None) -> Iterator[str]:
    """The imported names that a function refers to, also through aliases and its own helpers."""
    seen = set() if seen is None else seen
    if id(function) in seen:
        return
    seen.add(id(function))
    if isinstance(function, functools.partial):
        yield from library_names(function.func, seen)
        return
    function = inspect.unwrap(function)
    if str(getattr(function, "__module__", "")).split(".")[0] in _LIBRARIES:
        yield str(getattr(function, "__name__", ""))
    elif inspect.isfunction(function):
        for name, is_global in names_in(function.__code__):
            if not is_global:
                yield name
            elif callable(target := function.__globals__.get(name)):
                yield from library_names(target, seen)


_LIBRARIES = {"evaltutor", "numpy", "pandas", "scipy", "sklearn", "statsmodels"}


def names_in(code: CodeType) -> Iterator[tuple[str, bool]]:
    """Each global that the code reads (True), and each attribute or name it imports (False)."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            yield instruction.argval, False
        elif instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval, True
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)
