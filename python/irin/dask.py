"""Scoring and model selection on a Dask cluster. It needs the extra `irin[dask]`."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

import joblib

from irin import _native
from irin._answer import Answering
from irin._rule_base import RuleBase
from irin._tables import as_table, names_of
from irin.errors import DataError, SettingError

if TYPE_CHECKING:
    from irin._estimator import Estimator

try:
    import dask.config
    import dask.dataframe as dd
    import distributed
    import pandas as pd
except ImportError as error:
    raise ImportError("irin.dask needs Dask: pip install 'irin[dask]'") from error

__all__ = ["predict", "workers"]


def predict(
    model: "Estimator | RuleBase",
    data: dd.DataFrame | str | PathLike[str],
    *,
    keep: Sequence[str] = (),
    coverage: float | None = None,
) -> dd.DataFrame:
    """A lazy frame of each row's `prediction`, and its `probability_CLASS` for each class.

    For a number, `coverage` adds the ends of its prediction interval, `interval_lower` and `interval_upper`.

    `data` is a Dask frame or the path of a Parquet data set, of which only the columns that the rules use are
    read. The result has its index and partitions, and starts with the columns named in `keep`.
    """
    frame = _read_parquet(data) if isinstance(data, str | PathLike) else data
    # A copy, so that an edit made before the result is computed cannot change it.
    base = (model if isinstance(model, RuleBase) else model.rule_base_).copy()
    if base.outcome == "number" or not isinstance(model, Answering):
        answer = partial(_numbers, base, coverage)
    elif coverage is None:
        answer = partial(
            _classes, base, pd.Index(base.classes if isinstance(model, RuleBase) else model._answerer()[1])
        )
    else:
        raise SettingError("coverage is for a model that predicts a number")
    keep = [keep] if isinstance(keep, str) else list(keep)
    if absent := [name for name in keep if name not in frame.columns]:
        raise DataError(f"the data have no column {absent[0]!r} to keep")
    inputs = _inputs(model, base, frame._meta, keep)
    # Answering no rows finds a missing column now, and not on a worker.
    columns = _answer(frame._meta, answer, inputs, keep)
    needed = [name for name in frame.columns if name in inputs or name in keep]
    return frame[needed].map_partitions(_answer, answer, inputs, keep, meta=columns)


def _read_parquet(path: str | PathLike[str]) -> dd.DataFrame:
    """Keeps each column's own type. By default Dask turns structures and decimals into text."""
    with dask.config.set({"dataframe.convert-string": False}):
        return dd.read_parquet(path, dtype_backend="pyarrow")


def _inputs(
    model: "Estimator | RuleBase", base: RuleBase, empty: pd.DataFrame, keep: list[str]
) -> dict[Any, str]:
    """The columns to answer from, each with its attribute's name, matched as the model would match them."""
    is_named = isinstance(model, RuleBase) or hasattr(model, "feature_names_in_")
    names = names_of(as_table(empty.drop(columns=keep)))
    if names is not None and (is_named or set(empty.columns).issuperset(base.attributes)):
        wanted = base._used.union(*base._pairs.values())
        base._table(empty)
        return {name: name for name in empty.columns if name in wanted}
    columns = [it for it in empty.columns if it not in keep or empty.shape[1] == len(base.attributes)]
    model._table(empty[columns])
    return {column: name for column, name in zip(columns, base.attributes, strict=True) if name in base._used}


def _classes(base: RuleBase, labels: pd.Index, cases: pd.DataFrame) -> dict[str, Any]:
    table = base._table(cases)
    probabilities = base._native.probabilities(table, None)
    decided = base._native.predict(table, None) if base.error_costs else probabilities.argmax(axis=1)
    answers = {f"probability_{name}": it for name, it in zip(base.classes, probabilities.T, strict=True)}
    return {"prediction": labels.take(decided), **answers}


def _numbers(base: RuleBase, coverage: float | None, cases: pd.DataFrame) -> dict[str, Any]:
    answers = {"prediction": _native.estimates(base._native, base._table(cases), None)}
    if coverage is not None:
        answers["interval_lower"], answers["interval_upper"] = base.predict_interval(cases, coverage)
    return answers


def _answer(
    rows: pd.DataFrame,
    answer: Callable[[pd.DataFrame], dict[str, Any]],
    inputs: dict[Any, str],
    keep: list[str],
) -> pd.DataFrame:
    cases = rows[list(inputs)].rename(columns=inputs)
    answers = answer(cases if inputs else cases.assign(_=0))
    if taken := [name for name in keep if name in answers]:
        raise DataError(f"the column {taken[0]!r} cannot be kept, as the answers have one of that name")
    return rows[keep].assign(**answers)


def workers(client: distributed.Client | None = None) -> joblib.parallel_config:
    """A context in which scikit-learn's cross-validation and searches run their fits on a cluster.

    `client` defaults to the current one. A fit whose worker dies is run again on another.
    """
    return joblib.parallel_config(backend=_Backend(client or distributed.get_client()), n_jobs=-1)


class _Backend(joblib.ParallelBackendBase):  # type: ignore[misc]
    """Sends each task with its data. joblib's own backend leaves them on a worker, whose death loses them."""

    supports_retrieve_callback = True

    def __init__(self, client: distributed.Client) -> None:
        super().__init__()
        self._client = client
        self._running: set[distributed.Future] = set()

    def effective_n_jobs(self, n_jobs: int) -> int:
        # Given 1, joblib would run the fits in this process.
        return max(2, sum(self._client.nthreads().values()))

    def submit(self, func: Callable[[], Any], callback: Callable[[Any], None]) -> distributed.Future:
        future = self._client.submit(func, pure=False)
        self._running.add(future)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: distributed.Future) -> Any:
        self._running.discard(future)
        return future.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        self._client.cancel(list(self._running))
