"""Runs trials through joblib: here, on several cores, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from gi_cli.analysis.ranking.trials import Outcome
from gi_cli.errors import GiError
from gi_cli.progress import report
from gi_cli.workers import results_of

Task = Callable[[], Outcome]
Pool = Callable[[Sequence[Task]], list[Outcome]]
CONNECT_SECONDS = 10


@contextmanager
def open_pool(jobs: int, scheduler: str | None = None) -> Iterator[Pool]:
    """A function from tasks to their outcomes, in order."""
    if jobs == 1 and not scheduler:
        yield _in_turn
        return
    import joblib

    with ExitStack() as stack:
        if scheduler:
            _connect(scheduler, stack)
        stack.enter_context(joblib.parallel_config("dask" if scheduler else "loky", n_jobs=-1 if scheduler else jobs))
        yield _in_parallel


def _connect(address: str, stack: ExitStack) -> None:
    try:
        from distributed import Client
    except ImportError:
        raise GiError("--scheduler needs Dask; install gi with its `dask` extra: pip install '.[dask]'") from None
    try:
        client = stack.enter_context(Client(address, timeout=CONNECT_SECONDS))
        client.wait_for_workers(1, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise GiError(f"--scheduler {address}: no cluster with a worker answers there: {error}") from None
    try:
        versions = set(client.run(_version).values())
    except ImportError:
        versions = set()
    if versions != {_version()}:
        raise GiError(f"--scheduler {address}: install gi {_version()} on every worker")


def _version() -> str:
    from importlib import import_module

    return str(import_module("gi_cli").__version__)


def _in_turn(tasks: Sequence[Task]) -> list[Outcome]:
    outcomes = []
    for done, task in enumerate(tasks):
        report(f"ranking: {done} of {len(tasks)} trials")
        outcomes.append(task())
    return outcomes


def _numbered(number: int, task: Task) -> tuple[int, Outcome]:
    return number, task()


def _in_parallel(tasks: Sequence[Task]) -> list[Outcome]:
    """If a process dies, the tasks that were under way run again one by one, to find the one that kills it."""
    from concurrent.futures import BrokenExecutor

    from joblib import effective_n_jobs

    outcomes: dict[int, Outcome] = {}

    def survives(numbers: list[int]) -> bool:
        work = (partial(_numbered, number, tasks[number]) for number in numbers)
        try:
            for number, outcome in results_of(
                work, return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs"
            ):
                outcomes[number] = outcome
                report(f"ranking: {len(outcomes)} of {len(tasks)} trials")
        except Exception as error:
            if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
                raise
            return False
        return True

    while not survives(left := [number for number in range(len(tasks)) if number not in outcomes]):
        for number in [number for number in left if number not in outcomes][: effective_n_jobs(None)]:
            if not survives([number]):
                outcomes[number] = Outcome(failure="its process died, perhaps for want of memory")
    return [outcomes[number] for number in range(len(tasks))]
