"""Fits the rates of an epidemic to daily counts, and asks what chance does to such an outbreak."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import least_squares

import saltus

here = Path(__file__).parent
model = saltus.load(here / "school_flu.sal")
data = pd.read_csv(here / "school_flu.csv")
days: NDArray[np.int64] = data["day"].to_numpy()
in_bed: NDArray[np.int64] = data["in_bed"].to_numpy()


def misfit(rates: NDArray[np.float64]) -> NDArray[np.float64]:
    run = model.run({"beta": rates[0], "gamma": rates[1]})
    ill: NDArray[np.float64] = run.series["I"][days]
    return ill - in_bed


beta, gamma = least_squares(misfit, [2, 0.5], bounds=(0, np.inf), diff_step=1e-6).x
print(f"beta = {beta:.3f} and gamma = {gamma:.3f} a day, so R0 = {beta / gamma:.2f}")

# The same model, one boy at a time. About one outbreak in R0 dies out at once.
by_chance = saltus.load(here / "school_flu.sal", {"beta": beta, "gamma": gamma}, reactions="exact")
outbreaks = pd.DataFrame(by_chance.run(replications=2000).replications)
fizzled = (outbreaks["peak"] < 20).mean()
print(f"{fizzled:.0%} of outbreaks fizzle out")
