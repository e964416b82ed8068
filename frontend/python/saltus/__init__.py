"""Saltus simulates models that mix events with curves."""

from saltus._engine import ModelError, OutputError
from saltus._engine import version as __version__
from saltus.model import Model, Options, load, loads
from saltus.results import Comparison, Estimate, Run, RunError, Sweep, Table

__all__ = [
    "Comparison",
    "Estimate",
    "Model",
    "ModelError",
    "Options",
    "OutputError",
    "Run",
    "RunError",
    "Sweep",
    "Table",
    "__version__",
    "load",
    "loads",
]
