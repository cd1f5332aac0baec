import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import irin

ROOT = Path(__file__).parents[2]


@pytest.fixture(params=["compact", "published"])
def method(request):
    return request.param


@pytest.fixture
def examples():
    return ROOT / "examples"


@pytest.fixture
def iris(examples):
    X = pd.read_csv(examples / "iris.csv")
    return X, X.pop(X.columns[-1])


@pytest.fixture
def penguins(examples):
    """A frame with numbers, text, a categorical and missing cells."""
    X = pd.read_csv(examples / "penguins.csv").astype({"island": "category"})
    return X, X.pop("species")


@pytest.fixture
def absolute():
    """A model of the penguins that release 0.1.0 learned, with absolute activation."""
    return irin.RuleBase.load(ROOT / "crates/irin-cli/tests/fixtures/absolute.toml")


@pytest.fixture(params=["compact", "published", "absolute"])
def learned(request, penguins, absolute):
    """An estimator of the penguins, with each kind of learned rule."""
    if request.param == "absolute":
        return irin.IrinClassifier.from_rule_base(absolute)
    return irin.IrinClassifier(request.param).fit(*penguins)


@pytest.fixture
def diabetes():
    """A base that gives points, and uses every key of model format 2."""
    return irin.RuleBase.load(ROOT / "crates/irin/tests/model/format_2.toml")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Moves to an empty folder, from which new interpreters find this copy of irin."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(irin.__file__).parents[1]))
    return tmp_path


@pytest.fixture
def run_python(scratch):
    """Runs a new interpreter in the scratch folder."""

    def run(*arguments, code=0):
        command = [sys.executable, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        assert result.returncode == code, result.stderr
        return result

    return run


@pytest.fixture
def command(run_python):
    """Runs the `irin` command and returns what it printed."""
    return lambda *arguments: run_python("-m", "irin", *arguments).stdout
