"""Running one function over many items: in this process, in several, or on a Dask cluster."""

import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, ProcessPoolExecutor
from functools import lru_cache
from typing import Any, Self, TypeVar

from cleansheet.errors import InputError, InputWarning
from cleansheet.extras import import_extra

__all__ = ["Workers"]

_Shared = TypeVar("_Shared")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

MAX_JOBS = 256
_MAX_ON_WINDOWS = 61  # processes: Python's pool can wait on no more there
_AHEAD = 4  # tasks for each worker that are handed out before their results are wanted
_PATIENCE = 10.0  # s that a scheduler has to answer, and then to find a worker


def cores() -> int:
    """How many this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MAX_JOBS)


class Workers:
    """This process, `jobs` new ones, or the workers of the Dask scheduler at the address `cluster`.

    They start at the first `map` and serve until the `with` block or this process ends. New processes
    import the main script again, so it needs its `if __name__ == "__main__":`.
    """

    def __init__(self, jobs: int = 1, *, cluster: str | None = None) -> None:
        if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
            raise InputError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs!r}.")
        if cluster is not None and not cluster.strip():
            raise InputError("The cluster's address is empty. Give its scheduler's, as tcp://HOST:PORT.")
        self._jobs, self._cluster = jobs, cluster
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pool, self._pool = self._pool, None
        if isinstance(pool, ProcessPoolExecutor):
            pool.shutdown(cancel_futures=True)
        elif pool is not None:
            # Only our connection closes. If it was lost, Dask would log a traceback of its retries.
            log = logging.getLogger("distributed.client")
            was, log.disabled = log.disabled, True
            try:
                pool.close()
            finally:
                log.disabled = was

    def map(
        self, function: Callable[[_Shared, _Item], _Result], shared: _Shared, items: Iterable[_Item]
    ) -> Iterator[_Result]:
        """`function(shared, item)` for each item, in order. Only a few items are in hand at a time.

        `function` must be importable and have no side effect, since a lost worker's items are run again.
        Each worker unpacks `shared` once.
        """
        if self._jobs == 1 and self._cluster is None:
            yield from (function(shared, item) for item in items)
            return
        died = BrokenExecutor if self._cluster is None else _distributed().KilledWorker
        try:
            yield from self._spread(function, shared, items)
        except died:
            raise InputError(
                "A worker process died, perhaps for want of memory. Use fewer jobs, or --jobs 1 to see why."
            ) from None
        except (CancelledError, OSError):
            if self._cluster is None:
                raise
            raise InputError(f"Lost the scheduler at {self._cluster}. Start it, and run again.") from None

    def _spread(self, function: Callable[..., Any], shared: Any, items: Iterable[Any]) -> Iterator[Any]:
        pool, jobs = self._start(), self._jobs
        packed, options = pickle.dumps(shared), {}
        if self._cluster is not None:
            # As a task's result it travels once, and unlike scattered data it outlives a worker.
            packed, options = pool.submit(bytes, packed), {"pure": False}
            jobs = max(sum(pool.nthreads().values()), 1)
        waiting: deque[Any] = deque()
        for item in items:
            waiting.append(pool.submit(_call, function, packed, _Whole(item), **options))
            if len(waiting) >= _AHEAD * jobs:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

    def _start(self) -> Any:
        if self._pool is None and self._cluster is not None:
            self._pool = _connect(self._cluster)
        elif self._pool is None:
            jobs = min(self._jobs, _MAX_ON_WINDOWS) if sys.platform == "win32" else self._jobs
            # A forked child would inherit the locks of Numba's and MuJoCo's threads.
            self._pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _follow_parent)
        return self._pool


def _follow_parent() -> None:
    """In a new worker: leave Ctrl-C to the parent, and exit when it does, even if it is killed."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class _Whole:
    """Dask looks inside tuples and dataclasses for tasks, and rebuilds them. It leaves this alone."""

    def __init__(self, item: Any) -> None:
        self.item = item


def _call(function: Callable[[Any, Any], _Result], packed: bytes, whole: _Whole) -> _Result:
    return function(_unpack(packed), whole.item)


@lru_cache(maxsize=2)
def _unpack(packed: bytes) -> Any:
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # The parent has given them.
        return pickle.loads(packed)


def _distributed() -> Any:
    return import_extra("distributed", "A cluster", extra="cluster")


def _connect(address: str) -> Any:
    try:
        client = _distributed().Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address!r}. Start one, and give its address as tcp://HOST:PORT."
        ) from error
    try:
        client.wait_for_workers(1, timeout=_PATIENCE)
    except TimeoutError:
        client.close()
        raise InputError(f"The cluster has no workers. Start some: dask worker {address}") from None
    return client
