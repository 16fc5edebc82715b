"""A Python function as an oracle. It runs in gi's own process, so that a query costs little more than the call."""

import builtins
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from time import monotonic
from types import FrameType, ModuleType
from typing import Any

from gi_cli.errors import GiError
from gi_cli.oracles.sources import Answer, Failure, PythonFunction, Respondent, clipped, hang
from gi_cli.tokens import one_line, quoted

Rejections = str | type[BaseException] | Sequence[str | type[BaseException]] | None


class _Hang(BaseException):
    """Raised inside a function that has run too long. `except Exception` does not swallow it."""


class FunctionRespondent(Respondent):
    """While `stack` is open, standard output is standard error, and a timer watches for hangs."""

    def __init__(
        self, source: PythonFunction | Callable[[str], Any], reject_on: Rejections, timeout: float, stack: ExitStack
    ) -> None:
        stack.enter_context(_output_diverted())
        if isinstance(source, PythonFunction):
            self._function, home = _load(source.spec, stack)
            self.name = os.path.basename(source.spec)
        else:
            self._function, home = source, sys.modules.get(getattr(source, "__module__", None) or "", builtins)
            self.name = getattr(source, "__qualname__", type(source).__qualname__)
        self.files = [path] if (path := getattr(home, "__file__", None)) else []
        self._rejections = _exceptions(reject_on, home)
        if self._rejections:
            self.name += " --reject-on " + ",".join(kind.__name__ for kind in self._rejections)
        self._timeout = timeout
        self._began = 0.0  # when the running call began, or 0 between calls
        self._last_error: BaseException | None = None
        stack.enter_context(_ticking(self._watch, max(0.005, min(timeout / 4, 0.25))))

    def _watch(self, signal_number: int, frame: FrameType | None) -> None:
        if self._began and monotonic() - self._began > self._timeout:
            self._began = monotonic()  # should the function swallow this, it is stopped again
            raise _Hang

    def ask(self, text: str) -> Answer:
        try:
            self._began = monotonic()
            try:
                result = self._function(text)
            finally:
                self._began = 0.0
        except KeyboardInterrupt:
            raise
        except _Hang:
            return hang(self._timeout)
        except self._rejections as error:
            self._last_error = error
            return False
        except BaseException as error:
            cure = f"if that means no, add --reject-on {_importable_name(type(error))}"
            return Failure(f"raised {_described(error)}", cure)
        if self._rejections:
            return True
        if result is True or result is False:
            return result
        if type(result).__name__ in ("bool", "bool_"):  # NumPy's
            return bool(result)
        raise GiError(
            f"the oracle {self.name} returned {one_line(clipped(repr(result), 40))} for {quoted(clipped(text))}, not "
            "True or False; return a bool, or name the exception that means no with --reject-on"
        )

    def complaint(self, text: str) -> str:
        self._last_error = None
        self.ask(text)
        return _described(self._last_error) if self._last_error else ""


def _described(error: BaseException) -> str:
    detail = clipped(" ".join(str(error).split()))
    return type(error).__name__ + (f": {one_line(detail)}" if detail else "")


def _importable_name(kind: type) -> str:
    plain = kind.__module__ in ("builtins", "__main__") or kind.__module__.startswith("gi_oracle_")
    return kind.__name__ if plain else f"{kind.__module__}.{kind.__name__}"


def _load(spec: str, stack: ExitStack) -> tuple[Callable[[str], Any], ModuleType]:
    """The function and its module. As for a script, the file's folder (or the current one) can be imported from."""
    place, _, name = spec.rpartition(":")
    if not place or not name:
        raise GiError(f"--oracle-py takes FILE.py:function or module:function, not {quoted(spec)}")
    is_file = place.endswith(".py") or os.sep in place
    if is_file and not os.path.isfile(place):
        raise GiError(f"{place}: no such file, for --oracle-py")
    folder = os.path.dirname(os.path.abspath(place)) if is_file else os.getcwd()
    sys.path.insert(0, folder)
    stack.callback(sys.path.remove, folder)
    try:
        module = _run_file(place) if is_file else pkgutil.resolve_name(f"{place}:")
    except (Exception, SystemExit) as error:
        raise GiError(f"{place}: the oracle cannot be loaded: {_described(error)}") from None
    try:
        function = attrgetter(name)(module)
    except AttributeError:
        own = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise GiError(f"{place} has no function {quoted(name)}; it has {clipped(', '.join(own)) or 'none'}") from None
    if not callable(function):
        raise GiError(f"{spec} is not a function")
    return function, module


def _run_file(path: str) -> ModuleType:
    name = f"gi_oracle_{Path(path).stem}"  # a file called json.py must not replace the real json
    loader = SourceFileLoader(name, path)
    spec = spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    # From the source itself: cached bytecode misses an edit made within the second, and litters the user's folder.
    exec(loader.source_to_code(loader.get_data(path), path), vars(module))
    return module


def _exceptions(reject_on: Rejections, home: ModuleType) -> tuple[type[BaseException], ...]:
    """Each name is looked up in the function's module, then among the built-ins, then as `module.Name`."""
    given = [reject_on] if isinstance(reject_on, str | type) else reject_on or []
    kinds = []
    for item in given:
        for name in map(str.strip, item.split(",")) if isinstance(item, str) else [item]:
            kind: object = name
            if isinstance(name, str):
                kind = getattr(home, name, None) or getattr(builtins, name, None)
                with suppress(ImportError, AttributeError, ValueError):
                    kind = kind or pkgutil.resolve_name(name)
            if not (isinstance(kind, type) and issubclass(kind, BaseException)):
                raise GiError(f"--reject-on: {name!r} is not an exception; write it as ValueError or as module.Error")
            kinds.append(kind)
    return tuple(kinds)


@contextmanager
def _output_diverted() -> Iterator[None]:
    """Send what is printed to standard error, whether it comes from Python, from C or from a child process."""
    _flush_output()
    with ExitStack() as undo:
        with suppress(OSError):  # a closed stream needs no protection
            saved = os.dup(1)
            undo.callback(os.close, saved)
            os.dup2(2, 1)
            undo.callback(os.dup2, saved, 1)
        undo.callback(_flush_output)
        with redirect_stdout(sys.stderr):
            yield


def _flush_output() -> None:
    for stream in (sys.stdout, sys.__stdout__):
        if stream is not None:
            stream.flush()
    with suppress(ImportError, OSError, TypeError):
        import ctypes

        ctypes.CDLL(None).fflush(None)


@contextmanager
def _ticking(handler: Callable[[int, FrameType | None], None], seconds: float) -> Iterator[None]:
    """Call `handler` every so often. Only the main thread gets signals, and Windows has no such timer."""
    if threading.current_thread() is not threading.main_thread() or not hasattr(signal, "setitimer"):
        yield
        return
    before = signal.signal(signal.SIGALRM, handler)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
        signal.setitimer(signal.ITIMER_REAL, *timer)
