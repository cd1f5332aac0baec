"""Threads, forks, signals and imports."""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

from irin import IrinClassifier, RuleBase

unix = pytest.mark.skipif(os.name != "posix", reason="needs forks and signals")

DATA = """
import numpy as np, irin
X = np.random.default_rng(0).normal(size=(2000, 5))
y = X[:, 0] * X[:, 1] > 0
"""


def test_threads_change_no_result(penguins, method):
    X, y = penguins
    many = X.sample(50_000, replace=True, random_state=0)

    def work(n_jobs):
        model = IrinClassifier(method, n_jobs=n_jobs).fit(X, y)
        return model.rule_base_, model.predict_proba(many)

    with ThreadPoolExecutor(4) as threads:
        (base, probabilities), *others = threads.map(work, [1, 1, 3, -1])
    for other in others:
        assert other[0] == base
        assert_array_equal(other[1], probabilities)


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="counts threads through /proc")
def test_n_jobs_is_the_number_of_threads_and_they_are_reused(run_python):
    script = """
import os
count = lambda: len(os.listdir("/proc/self/task"))
model = irin.IrinClassifier()
before = count()
for jobs in (5, 5, None):
    os.environ["RAYON_NUM_THREADS"] = "3"
    model.set_params(n_jobs=jobs).fit(X, y).predict(X.repeat(100, axis=0))
    print(count() - before)
"""
    assert run_python("-c", DATA + script).stdout.split() == ["5", "5", "8"]


def test_the_thread_that_first_imports_irin_may_end(run_python, examples):
    script = f"""
import threading
answers = []
def serve():
    import irin
    answers.append(irin.RuleBase.load({str(examples / "pipeline.toml")!r}).predict([[0, 0]] * 5000)[0])
for count in [1] + [4] * 20:
    threads = [threading.Thread(target=serve) for _ in range(count)]
    for step in ("start", "join"):
        for thread in threads:
            getattr(thread, step)()
print(len(answers), len(set(answers)))
"""
    assert run_python("-c", script).stdout == "81 1\n"


@unix
def test_a_forked_child_starts_threads_of_its_own(run_python):
    script = """
import multiprocessing
def work(_):
    batch = irin.evidence.combine(np.full((50_000, 5, 5), 0.1), [0.2] * 5, n_jobs=2)
    model = irin.IrinClassifier(n_jobs=2).fit(X, y)
    return model.predict_proba(X.repeat(100, axis=0))[:, 0].sum(), batch.ignorance.sum()
first = work(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(work, range(2)).get(120) == [first, work(0)]
"""
    run_python("-c", DATA + script)


@unix
def test_ctrl_c_stops_a_fit_that_other_threads_run_beside(run_python):
    # The thread that sends the signal can run only if the fit has released the interpreter.
    script = """
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
model = irin.IrinClassifier("published", epochs=1).fit(X, y)
before = model.rule_base_
threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    model.set_params(epochs=1_000_000).fit(X, y)
except KeyboardInterrupt:
    print("stopped", model.rule_base_ is before, model.set_params(epochs=1).fit(X, y).rule_base_ == before)
"""
    assert run_python("-c", DATA + script).stdout == "stopped True True\n"


@unix
def test_ctrl_c_stops_the_command(scratch, examples):
    arguments = ["train", examples / "penguins.csv", "--method", "published", "--epochs", "1000000"]
    with subprocess.Popen(
        [sys.executable, "-m", "irin", *arguments],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()


def test_only_the_estimator_imports_scikit_learn(run_python, examples):
    script = f"""
import sys, irin.__main__
assert "numpy" not in sys.modules
irin.evidence.combine([[0.5, 0.5]], [1])
irin.RuleBase.load({str(examples / "pipeline.toml")!r}).predict([[0, 0]])
assert not {{"sklearn", "scipy", "pandas"}} & set(sys.modules)
from irin import *
assert "sklearn" in sys.modules
"""
    run_python("-c", script)


def test_twenty_saves_at_once_lose_no_edit_that_was_saved(scratch):
    rules = "".join(f'rules.R{n} = {{ if.x = "Low", then = {{ a = 1 }}, weight = 1 }}\n' for n in range(20))
    frame = 'format = 1\nclasses = ["a", "b"]\nattributes.x.levels = { Low = 0, High = 1 }\n'
    Path("model.toml").write_text(frame + rules)
    together = threading.Barrier(20)

    def edit(n):
        for refusals in itertools.count():
            base = RuleBase.load("model.toml")
            base.set_weight(f"R{n}", 0.5)
            if not refusals:
                together.wait()
            with contextlib.suppress(FileExistsError):
                base.save("model.toml")
                return refusals

    with ThreadPoolExecutor(20) as threads:
        assert list(threads.map(edit, range(20))).count(0) == 1
    assert Path("model.toml").read_text().count("weight = 0.5") == 20
