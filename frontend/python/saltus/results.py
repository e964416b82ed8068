"""What runs, comparisons and sweeps give."""

import html
import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from saltus import _engine

Table: TypeAlias = dict[str, NDArray[Any]]
"""Columns of equal length, as `pandas.DataFrame` takes them."""


def _table(names: list[str], columns: NDArray[np.float64]) -> Table:
    return {name: columns[place] for place, name in enumerate(names)}


class Estimate(NamedTuple):
    """A report's mean over the replications in which it was observed, with its 95% interval."""

    value: float
    stdev: float
    half_width: float
    low: float
    high: float
    observations: int


class _Reported:
    """Results with a report, which a notebook shows."""

    _draw: Callable[[], str]

    @cached_property
    def html(self) -> str:
        """The text of report.html."""
        return self._draw()

    def save_report(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        return (
            f'<iframe title="Saltus report" sandbox="allow-scripts" '
            f'style="width: 100%; height: 720px; border: 0" srcdoc="{html.escape(self.html)}">'
            "</iframe>"
        )


class Run(_Reported):
    """One run, or replications. Over those, a number is their mean."""

    def __init__(self, ran: _engine.Ran, model: str, draw: Callable[[], str]) -> None:
        self._ran = ran
        self._model = model
        self._draw = draw

    def __repr__(self) -> str:
        return self._ran.text(self._model).rstrip()

    @property
    def status(self) -> Literal["finished", "stopped", "failed"]:
        return self._ran.status()

    @property
    def time(self) -> float:
        """When it ended."""
        return self._ran.time()

    @property
    def reports(self) -> dict[str, float]:
        """One that was not observed is NaN."""
        return self._ran.reports()

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {name: Estimate(*parts) for name, parts in self._ran.estimates().items()}

    @property
    def counts(self) -> dict[str, float]:
        """Each label's firings, warm-up included."""
        return self._ran.counts()

    @cached_property
    def series(self) -> Table:
        """`time` and what is recorded; over replications `a.mean`, `a.sd`, `a.p05` and so on."""
        return _table(*self._ran.series())

    @cached_property
    def replications(self) -> Table:
        """Each replication's number and reports."""
        table = _table(*self._ran.replications())
        return table | {"replication": table["replication"].astype(np.int64)}

    @cached_property
    def events(self) -> Table:
        """The `time` and the `event` of each labelled firing in the first replication."""
        table = _table(*self._ran.log())
        labels = np.array(list(self.counts), dtype=object)
        return table | {"event": labels[table["event"].astype(np.intp)]}

    @cached_property
    def notes(self) -> dict[str, Table]:
        """The first replication's tables of notes."""
        return {name: _table(*table) for name, table in self._ran.notes().items()}

    @cached_property
    def queues(self) -> dict[str, Any]:
        """The first replication's `resources`, `stores`, `tallies` and `blocked` processes."""
        return dict(json.loads(self._ran.json()).get("first_replication", {}))


class RunError(RuntimeError):
    """A run failed. `kind` is zeno, cascade, diverged, check or invalid; `run` is what it has."""

    def __init__(self, message: str, kind: str, time: float, run: Run | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.time = time
        self.run = run

    def __reduce__(self) -> tuple[Any, ...]:
        return RunError, (str(self), self.kind, self.time)


class Comparison(_Reported):
    """One experiment by next event, and by slices of time."""

    def __init__(self, compared: _engine.Compared) -> None:
        self._text = compared.text()
        self._summary = json.loads(compared.json())["comparison"]
        self._draw = compared.page

    def __repr__(self) -> str:
        return self._text.rstrip()

    @property
    def verdict(self) -> str:
        """Which slice first meets the accuracy, and at what cost."""
        return str(self._summary["verdict"])

    @cached_property
    def table(self) -> Table:
        """A row for next event, and one for each slice: costs, errors, and the reports."""
        rows = self._summary["rows"]
        table: Table = {"method": np.array([row["method"] for row in rows], dtype=object)}
        for key in ("slice", "steps", "seconds", "events", "missed", "worst_time_error", "error"):
            table[key] = np.array([row[key] for row in rows], dtype=float)
        table["failure"] = np.array([row["failure"] or "" for row in rows], dtype=object)
        for name in rows[0]["reports"]:
            for part in ("value", "difference", "half_width"):
                key = name if part == "value" and name not in table else f"{name}.{part}"
                numbers = [row["reports"].get(name, {}).get(part) for row in rows]
                table[key] = np.array(numbers, dtype=float)
        return table


class Sweep(_Reported):
    """A model's reports over a grid of parameters."""

    def __init__(self, swept: _engine.Swept) -> None:
        self._swept = swept
        self._draw = swept.page

    def __repr__(self) -> str:
        return self._swept.text().rstrip()

    @cached_property
    def table(self) -> Table:
        """The columns of sweep.csv. `failure` is always there, and is "" where all went well."""
        name, troubles = self._swept.troubles()
        return _table(*self._swept.table()) | {name: np.array(troubles, dtype=object)}
