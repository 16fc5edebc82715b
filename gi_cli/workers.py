"""Hands work to other processes, through joblib."""

import signal
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any, TypeVar

T = TypeVar("T")


def results_of(tasks: Iterable[Callable[[], T]], **settings: Any) -> Iterator[T]:
    """Start the tasks, and give their results as they are ready. `settings` are those of `joblib.Parallel`.

    A terminal sends Ctrl-C to the workers too, and one that is still starting would print a traceback. So they are
    born with it blocked. This process gets it, and joblib then ends them.
    """
    from multiprocessing import resource_tracker

    from joblib import Parallel, delayed

    with ExitStack() as stack:
        if hasattr(signal, "pthread_sigmask"):
            resource_tracker.ensure_running()  # starting it later would lift the block
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        results: Iterator[T] = Parallel(**{"return_as": "generator", **settings})(delayed(task)() for task in tasks)
    return results
