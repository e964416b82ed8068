"""Loading a model, and the three things to do with it."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from saltus import _engine
from saltus.results import Comparison, Run, RunError, Sweep

Parameters: TypeAlias = Mapping[str, ArrayLike]
"""Each is a number, a vector or a matrix, or an expression as a str."""

Reactions: TypeAlias = Literal["ode", "exact", "leap", "adaptive"]


class Options(TypedDict, total=False):
    """Each overrides the model's `run` line, as the command's option of that name does."""

    until: float
    start: float
    warmup: float
    seed: int
    replications: int
    first_replication: int
    antithetic: bool
    threads: int
    points: int
    rtol: float
    atol: float
    method: Literal["auto", "odeint"]
    slice: float
    stepper: Literal["rk4", "euler"]


def _settings(parameters: Parameters | None) -> list[str]:
    def setting(name: str, value: ArrayLike) -> str:
        if isinstance(value, str):
            return f"{name}={value}"
        numbers = np.asarray(value, dtype=float)
        if np.isnan(numbers).any():
            raise _engine.ModelError(f"the parameter '{name}' is not a number")
        return (
            f"{name}={numbers.tolist()}" if numbers.ndim else _engine.setting(name, numbers.item())
        )

    return [setting(name, value) for name, value in (parameters or {}).items()]


def _precision(report: str, size: float | str) -> tuple[str, float, bool]:
    if isinstance(size, str) and size.endswith("%"):
        return report, float(size[:-1]) / 100, True
    return report, float(size), False


class Model:
    """A loaded model, from `load` or `loads`. It never changes, and threads may share it."""

    def __init__(
        self, path: str, text: str | None, settings: list[str], record: str, reactions: str
    ) -> None:
        self._source = _engine.load(path, text, settings, record, reactions)
        self._recipe = (path, self._source.text(), settings, record, reactions)
        self._parameters = self._source.parameters()
        # Those that a run can be given without another load, with their places.
        self._symbolic = {
            name: place
            for place, (name, (_, is_symbolic)) in enumerate(self._parameters.items())
            if is_symbolic
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, self._recipe

    def __repr__(self) -> str:
        return f"<saltus.Model {self._recipe[0]!r}>"

    @property
    def parameters(self) -> dict[str, float | list[float]]:
        """Each parameter's value. A matrix is listed row by row."""
        return {name: value for name, (value, _) in self._source.parameters().items()}

    def run(
        self,
        parameters: Parameters | None = None,
        *,
        tables: bool = True,
        report: bool = False,
        **options: Unpack[Options],
    ) -> Run:
        """Runs the model once, or `replications` times. Raises `RunError` if it fails.

        `tables=False` keeps only reports and counts, in flat memory. `report=True` draws the
        report as it goes; otherwise asking for that runs the model again.
        """
        values = None if report else self._values(parameters)
        settings = _settings(parameters) if values is None else []
        ran = self._with(settings).run(values or (), options, tables, report)

        def draw() -> str:
            if report:
                return ran.page()
            names = list(self._parameters)
            given = settings + [_engine.setting(names[k], value) for k, value in values or ()]
            return self._with(given).run((), options, False, True).page()

        run = Run(ran, self._recipe[0], draw)
        if failure := ran.failure():
            raise RunError(*failure, run)
        return run

    def compare(
        self,
        parameters: Parameters | None = None,
        *,
        slices: Iterable[float] = (),
        accuracy: float = 0.01,
        budget: float | None = None,
        **options: Unpack[Options],
    ) -> Comparison:
        """Sets next event beside time slicing. Raises `RunError` if next event fails.

        Without `slices` it picks a range that looks for `accuracy`, within `budget` CPU seconds.
        """
        source = self._with(_settings(parameters))
        compared = source.compare(options, list(map(float, slices)), accuracy, budget)
        if failure := compared.failure():
            raise RunError(*failure)
        return Comparison(compared)

    def sweep(
        self,
        vary: Mapping[str, Iterable[float]],
        parameters: Parameters | None = None,
        *,
        baseline: Mapping[str, float] | None = None,
        precision: float | str | Mapping[str, float | str] | None = None,
        max_replications: int = 100_000,
        out: str | os.PathLike[str] | None = None,
        **options: Unpack[Options],
    ) -> Sweep:
        """Runs every combination of the values in `vary`. A cell that fails is marked, not raised.

        `baseline` names the cell to take paired differences from; a parameter that it leaves out
        has its first value. `precision` is a half width such as 0.1 or "5%", for all reports or
        for those named. With `out` it writes the command's files there, and resumes from them.
        """
        axes = {name: list(map(float, values)) for name, values in vary.items()}
        point: list[float] = []
        if baseline is not None:
            if strangers := baseline.keys() - axes.keys():
                raise _engine.ModelError(
                    f"the baseline has '{min(strangers)}', which is not varied"
                )
            point = [baseline.get(name, values[0]) for name, values in axes.items() if values]
        if not isinstance(precision, Mapping):
            precision = {} if precision is None else {"": precision}
        goals = [_precision(report, size) for report, size in precision.items()]
        source = self._with(_settings(parameters))
        return Sweep(source.sweep(options, list(axes.items()), point, goals, max_replications, out))

    def _values(self, parameters: Mapping[str, Any] | None) -> list[tuple[int, float]] | None:
        """None if they take another load."""
        if not parameters:
            return []
        try:
            return [(self._symbolic[name], float(value)) for name, value in parameters.items()]
        except (KeyError, TypeError, ValueError):
            return None

    def _with(self, settings: list[str]) -> _engine.Source:
        if not settings:
            return self._source
        path, text, earlier, record, reactions = self._recipe
        return _engine.load(path, text, earlier + settings, record, reactions)


def load(
    path: str | os.PathLike[str],
    parameters: Parameters | None = None,
    *,
    record: str = "",
    reactions: Reactions | None = None,
) -> Model:
    """Reads a `.sal` or SBML file. `record` replaces its columns, as in "S, share = I / n"."""
    return Model(os.path.abspath(path), None, _settings(parameters), record, reactions or "")


def loads(
    text: str,
    parameters: Parameters | None = None,
    *,
    record: str = "",
    reactions: Reactions | None = None,
    path: str | os.PathLike[str] = "model.sal",
) -> Model:
    """The same for a model's text. `path` names it in messages, and data files lie beside that."""
    return Model(os.fspath(path), text, _settings(parameters), record, reactions or "")
