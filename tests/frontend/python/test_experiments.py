import math
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import least_squares

import saltus

EXAMPLES = Path(__file__).parents[3] / "examples"

LINE = """
param a = 0, b = 1
state y = a + b * uniform(0, 1)
check b > 0
report y
run replications = 100
"""


def test_a_sweep_is_a_table_with_the_bits_of_single_runs():
    model = saltus.loads(LINE)
    table = pd.DataFrame(model.sweep({"a": range(2), "b": np.array([0, 2.5])}, seed=3).table)
    assert list(table) == ["a", "b", "y", "y.half_width", "failure"]
    assert table["y"][3] == model.run({"a": 1, "b": 2.5}, seed=3).reports["y"]
    assert math.isnan(table["y"][0])
    assert ["b > 0" in cause for cause in table["failure"]] == [True, False, True, False]


def test_a_sweep_takes_differences_reaches_a_precision_and_writes_its_files(tmp_path):
    sweep = saltus.loads(LINE).sweep(
        {"a": [1, 5]}, {"b": 2}, baseline={"a": 5}, precision={"y": "1%"}, out=tmp_path
    )
    table = pd.DataFrame(sweep.table)
    assert table["y.difference"].tolist() == pytest.approx([-4, 0])
    assert (table["y.half_width"] <= 0.01 * table["y"]).all()
    written = pd.read_csv(tmp_path / "sweep.csv", float_precision="round_trip", dtype=float)
    assert written.equals(table.drop(columns="failure"))
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == sweep.html


def test_a_sweep_names_mistakes(tmp_path):
    model = saltus.loads(LINE)
    with pytest.raises(saltus.ModelError, match="'b', which is not varied"):
        model.sweep({"a": [1]}, baseline={"b": 1})
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="cannot create the folder"):
        model.sweep({"a": [1]}, out=tmp_path / "file" / "out")


def test_a_comparison_finds_the_tick_that_follows_the_event():
    model = saltus.loads("param due = 1\nstate seen = 0\nat ring: due { seen := t }\nreport seen")
    comparison = model.compare({"due": 1.3}, slices=[1, 0.25], until=3)
    table = pd.DataFrame(comparison.table)
    assert table["seen"].tolist() == [1.3, 2, 1.5]
    assert table["worst_time_error"][1:].tolist() == pytest.approx([0.7, 0.2])
    assert comparison.verdict[:20] in repr(comparison)
    assert "<html" in comparison.html


def test_the_example_fits_as_scipys_own_integrator_does():
    example = runpy.run_path(str(EXAMPLES / "fit_epidemic.py"))

    def misfit(rates):
        def slopes(_, y):
            infections = rates[0] * y[0] * y[1] / 763
            return -infections, infections - rates[1] * y[1]

        curve = solve_ivp(slopes, (0, 14), [762, 1], t_eval=example["days"], rtol=1e-9, atol=1e-9)
        return curve.y[1] - example["in_bed"]

    beta, gamma = least_squares(misfit, [1.7, 0.45], diff_step=1e-6).x
    assert (example["beta"], example["gamma"]) == pytest.approx((beta, gamma), rel=1e-5)
    # A branching process dies out with the chance gamma / beta.
    assert example["fizzled"] == pytest.approx(gamma / beta, abs=4 * math.sqrt(0.25 / 2000))
