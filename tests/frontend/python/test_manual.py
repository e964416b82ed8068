"""The snippets of docs/python.md."""

from pathlib import Path

import pandas as pd
import pytest

import saltus


def test_snippets(monkeypatch, tmp_path):
    monkeypatch.chdir(Path(__file__).parents[3])

    model = saltus.load("examples/school_flu.sal")
    run = model.run({"beta": 1.7}, until=20)
    peak = run.reports["peak"]
    series = pd.DataFrame(run.series)

    assert 0.97 * peak < series["I"].max() <= peak
    assert len(series) == 21

    sweep = model.sweep({"beta": [1, 1.5, 2], "gamma": [0.4, 0.5]}, until=100)
    peaks = pd.DataFrame(sweep.table).pivot(index="beta", columns="gamma", values="peak")

    assert peaks[0.5][2] == pytest.approx(model.run().reports["peak"])

    comparison = model.compare(slices=[1, 0.1], stepper="euler")
    print(comparison.verdict)

    assert comparison.table["error"][1] > comparison.table["error"][2]
