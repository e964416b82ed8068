import math
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import saltus

BALL = """
param height = 1, e = 1, start = 2 * height
state y = start / 2, v = 0
y' = v
v' = -2
when bounce: y <= 0 { v := -e * v; note landed(speed = v) }
check e <= 1 or t < 2
report top = highest(y)
run until = 4
"""

ARRIVALS = """
param rate = 2
resource desk(capacity = 1)
state n = 0
every exponential(rate = rate) { n += 1; use desk { wait 0.1 } }
report n
run until = 3, replications = 400
"""


def test_gives_series_events_and_notes_to_pandas():
    run = saltus.loads(BALL).run(points=4)
    assert (run.status, run.time, run.counts) == ("finished", 4, {"bounce": 2})
    assert pd.DataFrame(run.series)["y"].tolist() == pytest.approx([1, 0, 1, 0, 1])
    assert pd.DataFrame(run.events).to_numpy().tolist() == [[1, "bounce"], [3, "bounce"]]
    assert pd.DataFrame(run.notes["landed"]).to_dict("list") == {"time": [1, 3], "speed": [2, 2]}
    assert "finished at t = 4" in repr(run)


def test_new_parameters_reach_what_is_derived_and_leave_the_model_alone():
    model = saltus.loads(BALL)
    for height in (4, 4.0, np.float32(4), np.int64(4), "2 * 2"):
        assert model.run({"height": height}).events["time"][0] == 2
    assert model.run().reports == {"top": 1}
    assert model.parameters == {"height": 1, "e": 1, "start": 2}


def test_a_parameter_of_the_structure_or_a_vector_loads_the_model_anew():
    model = saltus.loads(
        """param n = 2, c = [[1, 2, 3], [4, 5, 6]], scale = 1
        for k in 1..n { state x[k] = scale * c[2, k] }
        report total = sum(x[k] for k in 1..n)""",
        {"scale": 10},
    )
    assert model.run({"n": 3}).reports["total"] == 150
    matrix = np.array([[0, 0], [1e-20, -3e-20]])
    assert model.run({"c": matrix}).reports["total"] == 10 * 1e-20 - 10 * 3e-20


def test_reads_data_beside_the_model_from_any_folder(tmp_path, monkeypatch):
    (tmp_path / "rain.csv").write_text("day,mm\n0,5\n2,7\n")
    (tmp_path / "β.sal").write_text('param a = 1\nlet rain = table("rain.csv")\nreport r = rain(a)')
    monkeypatch.chdir(tmp_path)
    model = saltus.load("β.sal")
    monkeypatch.chdir(tmp_path.parent)
    assert model.run({"a": "1 / 2"}).reports == {"r": 5.5}


def test_replications_do_not_depend_on_threads_and_follow_poisson():
    model = saltus.loads(ARRIVALS)
    one, two = model.run(threads=1), model.run(threads=2)
    assert pd.DataFrame(one.replications).equals(pd.DataFrame(two.replications))
    assert one.estimates["n"].value == pytest.approx(6, abs=4 * math.sqrt(6 / 400))
    assert one.series["n.mean"][-1] == one.reports["n"]
    assert one.queues["resources"]["desk"]["served"] > 0
    alone = model.run(first_replication=7, replications=1)
    assert alone.reports["n"] == one.replications["n"][6]
    assert model.run(seed=2).reports != one.reports


def test_keeps_no_tables_if_told_so():
    run = saltus.loads(BALL).run(tables=False)
    assert run.reports == {"top": 1}
    assert pd.DataFrame(run.series).empty and pd.DataFrame(run.events).empty


def test_a_failed_run_raises_with_what_it_has():
    with pytest.raises(saltus.RunError, match="e <= 1") as caught:
        saltus.loads(BALL).run({"e": 1.5})
    assert (caught.value.kind, caught.value.time) == ("check", 2)
    assert caught.value.run.events["time"].tolist() == [1]
    assert pickle.loads(pickle.dumps(caught.value)).kind == "check"


@pytest.mark.parametrize(
    ("mistake", "error", "words"),
    [
        (lambda _: saltus.loads("state x = y"), saltus.ModelError, r"model.sal:1:11: unknown"),
        (lambda _: saltus.load("absent.sal"), saltus.ModelError, "cannot read"),
        (lambda _: saltus.loads("state x = 1\nx' = 1").run(), saltus.ModelError, "needs 'until'"),
        (lambda _: saltus.loads("", reactions="fast"), saltus.ModelError, "'ode' or 'exact'"),
        (lambda ball: ball.run({"hieght": 1}), saltus.ModelError, "did you mean 'height'"),
        (lambda ball: ball.run({"e": math.nan}), saltus.ModelError, "'e' is not a number"),
        (lambda ball: ball.run(until=-1), saltus.ModelError, "'until' is -1"),
        (lambda ball: ball.run(seed=-1), TypeError, "'seed' is -1"),
        (lambda ball: ball.run(height=2), TypeError, "no option 'height'"),
    ],
)
def test_names_mistakes(mistake, error, words):
    with pytest.raises(error, match=words):
        mistake(saltus.loads(BALL))


@pytest.mark.parametrize(
    "call",
    [
        lambda model: model.run(tables=False),
        lambda model: model.run(tables=False, replications=4, threads=2),
        lambda model: model.sweep({"gap": [1, 2]}),
        lambda model: model.compare(slices=[1], until=1e15),
    ],
)
def test_lets_other_threads_run_and_hears_ctrl_c(call):
    endless = saltus.loads("param gap = 1\nstate n = 0\nevery gap { n += 1 }\nreport n")
    # The timer's thread needs the GIL to send the signal.
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        call(endless)


def test_threads_share_a_model_and_processes_can_be_sent_one():
    model = saltus.loads(BALL, {"e": 0})
    with ThreadPoolExecutor(4) as pool:
        tops = pool.map(lambda h: model.run({"height": h}, until=0.5).reports["top"], range(1, 200))
    assert list(tops) == list(range(1, 200))
    assert pickle.loads(pickle.dumps(model)).parameters["e"] == 0


def test_a_report_drawn_later_is_that_of_the_run(tmp_path):
    model = saltus.loads(BALL + '# </iframe> "')
    changes = {"height": 0.25}
    run = model.run(changes)
    changes["height"] = 9
    run.save_report(tmp_path / "report.html")
    page = model.run({"height": 0.25}, report=True).html
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == page != model.run().html
    assert run._repr_html_().count("<") == 2
