"""Running tasks on all cores, or in this process where starting others would cost more."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Self, TypeVar

from generation.model.learnt import Model
from generation.settings import SettingError

T = TypeVar("T")

MAX_WORKERS = 16  # Each holds a model of its own.
_IDLE_SECONDS = 60  # so that none outlives a parent that was killed

_models: Sequence[Model] = ()  # in a worker: sent once, and not with every task


class Workers:
    def __init__(self, models: Sequence[Model], count: int | None) -> None:
        self._models, self._count = models, count
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=error is not None)

    def run(
        self, function: Callable[[Model, Any], T], tasks: Sequence[tuple[Model, Any]], heavy: bool
    ) -> Iterator[T | SettingError]:
        """Results in the tasks' order. A refusal is a result, so that its task is known."""
        if heavy and len(tasks) > 1 and self._start():
            futures = [
                self._pool.submit(_in_worker, function, self._models.index(model), task)
                for model, task in tasks
            ]
            return (future.result() for future in futures)
        return (_attempt(function, model, task) for model, task in tasks)

    def _start(self) -> bool:
        if self._pool is None and self._count != 1:
            # Unlike multiprocessing, loky starts afresh without running the caller's script again.
            from loky import ProcessPoolExecutor, cpu_count

            self._count = self._count or min(cpu_count(), MAX_WORKERS)
            if self._count > 1:
                self._pool = ProcessPoolExecutor(
                    self._count,
                    timeout=_IDLE_SECONDS,
                    initializer=_receive,
                    initargs=(self._models,),
                    env={"OPENBLAS_NUM_THREADS": "1"},
                )
        return self._pool is not None


def _receive(models: Sequence[Model]) -> None:
    global _models
    _models = models


def _in_worker(function: Callable[[Model, Any], T], model: int, task: Any) -> T | SettingError:
    return _attempt(function, _models[model], task)


def _attempt(function: Callable[[Model, Any], T], model: Model, task: Any) -> T | SettingError:
    try:
        return function(model, task)
    except SettingError as error:
        return error
