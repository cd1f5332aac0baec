"""Each score that `irin evaluate` gives, against scikit-learn, statsmodels or its definition."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn import metrics
from statsmodels.stats.proportion import proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

import irin

ROWS = 400


def draw(seed, classes):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(ROWS, 3)), columns=["a", "b", "c"])
    scores = np.column_stack([np.zeros(ROWS), 1.5 * X.a - 1.2, X.b - X.a][: len(classes)])
    return X, np.array(classes)[(scores + rng.gumbel(size=scores.shape)).argmax(axis=1)]


@pytest.fixture
def scored(command):
    """Learns from one table, and gives another's classes, the answers for it and the command's scores."""

    def score(classes, *options, error_costs=None, **extra):
        model = irin.IrinClassifier(error_costs=error_costs).fit(*draw(0, classes))
        model.save("model.toml")
        X, y = draw(1, classes)
        X.assign(**extra, **{"class": y}).to_csv("new.csv", index=False)
        result = json.loads(
            command("evaluate", "new.csv", "--model", "model.toml", "--format=json", *options)
        )
        return y, model.predict(X), model.predict_proba(X), result

    return score


def same(given, expected, tolerance=1e-7):
    given = [given[key] for key in ("value", "lower", "upper")] if isinstance(given, dict) else given
    np.testing.assert_allclose(given, expected, rtol=0, atol=tolerance)


def share(hits):
    return [hits.mean(), *proportion_confint(hits.sum(), len(hits), method="wilson")]


def mean(values):
    return [values.mean(), *DescrStatsW(values).tconfint_mean()]


def margin(error, units=ROWS):
    return stats.t.ppf(0.975, units - 1) * np.sqrt(units / (units - 1)) * error * np.array([0, -1, 1])


@pytest.mark.parametrize("classes", [["a", "b"], ["a", "b", "c"]])
def test_the_overall_scores_are_scikit_learns(scored, classes):
    y, decided, given, result = scored(classes)
    risks = given[:, 1] if len(classes) == 2 else given
    macro = metrics.precision_recall_fscore_support(y, decided, average="macro")
    shares = np.broadcast_to(pd.Series(y).value_counts(normalize=True).sort_index(), given.shape)
    expected = {
        "accuracy": metrics.accuracy_score(y, decided),
        **dict(zip(["precision", "recall", "f1"], macro, strict=False)),
        "log_loss": metrics.log_loss(y, given),
        "auc": metrics.roc_auc_score(y, risks, multi_class="ovr"),
        "brier": metrics.brier_score_loss(y, risks, pos_label="b" if len(classes) == 2 else None),
        "baseline_accuracy": shares.max(),
        "baseline_log_loss": metrics.log_loss(y, shares),
        "baseline_brier": metrics.brier_score_loss(y, shares),
    }
    same([result[name] for name in expected], list(expected.values()))
    assert result["confusion"] == metrics.confusion_matrix(y, decided).tolist()
    assert result["averages"]["auc"] == ("binary" if len(classes) == 2 else "macro one-vs-rest")
    assert all(lower < result[name] < upper for name, (lower, upper) in result["intervals"].items())
    same(result["intervals"]["accuracy"], share(y == decided)[1:])
    same(result["intervals"]["log_loss"], mean(-np.log(given[y[:, None] == classes]))[1:])
    for own, risk in zip(result["classes"], given.T, strict=True):
        actual, taken = y == own["name"], decided == own["name"]
        same([own["recall"], *own["recall_interval"]], share(taken[actual]))
        same([own["precision"], *own["precision_interval"]], share(actual[taken]))
        same(own["specificity"], share(~taken[~actual]))
        same([own["auc"]["value"], own["expected"]], [metrics.roc_auc_score(actual, risk), risk.sum()])


def test_the_scores_of_a_risk_follow_the_error_costs(scored):
    y, decided, given, result = scored(["well", "ill"], error_costs={"ill": 3})
    ill, risk, own = y == "ill", given[:, 0], result["risk"]
    taken = risk > 0.25
    assert (own["class"], own["threshold"]) == ("ill", 0.25)
    assert (taken == (decided == "ill")).all()
    same(own["sensitivity"], share(taken[ill]))
    same(own["specificity"], share(~taken[~ill]))
    same(own["positive_predictive_value"], share(ill[taken]))
    same(own["negative_predictive_value"], share(~ill[~taken]))
    same(result["cost"]["mean"], mean(3.0 * (ill & ~taken) + (~ill & taken)))
    same(result["cost"]["baseline"], min(3 * ill.mean(), 1 - ill.mean()))
    same(result["intervals"]["brier"], mean((risk - ill) ** 2)[1:])
    for at in own["net_benefit"]:
        gains = np.where(ill, 1, -at["threshold"] / (1 - at["threshold"]))
        same(at["model"], mean(gains * (risk >= at["threshold"])))
        same(at["act_on_all"], gains.mean())
    assert sum(part["rows"] for part in own["calibration"]) == ROWS
    for part in own["calibration"]:
        inside = (risk >= part["from"] - 1e-12) & (risk <= part["to"] + 1e-12)
        same(part["predicted"], risk[inside].mean())
        same(part["observed"], share(ill[inside]))


@pytest.mark.parametrize("groups", [ROWS, 40])
def test_calibration_agrees_with_regressions_that_allow_for_groups(scored, groups):
    ward = np.arange(ROWS) % groups
    y, _, given, result = scored(["well", "ill"], "--groups", "ward", ward=ward)
    ill, risk, own = 1.0 * (y == "ill"), given[:, 0], result["risk"]
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": ward, "use_correction": False}, "tol": 1e-12}
    line = sm.GLM(ill, sm.add_constant(special.logit(risk)), sm.families.Binomial()).fit(**robust)
    same(own["calibration_slope"], line.params[1] + margin(line.bse[1], groups), 1e-6)
    ratio = sm.GLM(ill, np.ones(ROWS), sm.families.Poisson(), exposure=risk).fit(**robust)
    same(own["observed_to_expected"], np.exp(ratio.params[0] + margin(ratio.bse[0], groups)), 1e-6)


def test_the_interval_of_the_auc_is_delongs(scored):
    y, _, given, result = scored(["well", "ill"])
    ill, well = given[y == "ill", 0], given[y == "well", 0]
    wins = (np.sign(ill[:, None] - well) + 1) / 2
    auc = wins.mean()
    error = np.sqrt(wins.mean(axis=1).var() / len(ill) + wins.mean(axis=0).var() / len(well))
    expected = special.expit(special.logit(auc) + margin(error / (auc * (1 - auc))))
    same([result["auc"], *result["intervals"]["auc"]], expected)


def test_the_intervals_of_macro_averages_are_near_the_bootstraps(scored):
    y, decided, _, result = scored(["a", "b", "c"])
    cells = metrics.confusion_matrix(y, decided).ravel()
    drawn = np.random.default_rng(0).multinomial(ROWS, cells / ROWS, 20_000).reshape(-1, 3, 3)
    right, actual, taken = drawn.diagonal(axis1=1, axis2=2), drawn.sum(axis=2), drawn.sum(axis=1)
    scores = {"precision": right / taken, "recall": right / actual, "f1": 2 * right / (actual + taken)}
    for name, each in scores.items():
        same(result["intervals"][name], np.quantile(each.mean(axis=1), [0.025, 0.975]), 0.006)


def test_repeats_and_copies_do_not_narrow_an_interval(command):
    X, y = draw(0, ["well", "ill"])
    X.assign(y=y).to_csv("once.csv", index=False)
    pd.concat([X.assign(y=y)] * 4).to_csv("copied.csv", index=False)
    runs = [["once.csv"], ["once.csv", "--repeats=4"], ["copied.csv"]]
    intervals = [json.loads(command("evaluate", *run, "--format=json"))["intervals"] for run in runs]
    widths = np.ptp([own["accuracy"] for own in intervals], axis=1)
    assert widths.min() > 0.85 * widths[0]


def test_the_terminal_and_csv_name_each_average_and_show_the_risk(scored, command):
    *_, result = scored(["well", "ill"])
    text = command("evaluate", "new.csv", "--model", "model.toml")
    for words in [
        "recall (macro)",
        "Deciding on ill where its risk is above 50%",
        "risk of ill",
        "net benefit",
    ]:
        assert words in text
    assert "calibration error" not in text
    csv = command("evaluate", "new.csv", "--model", "model.toml", "--format=csv")
    table = pd.read_csv(io.StringIO(csv), index_col="score")
    same(
        table.loc["sensitivity", ["value", "lower", "upper"]].tolist(),
        [*result["risk"]["sensitivity"].values()],
    )
    assert (table.average["recall"], table["class"]["sensitivity"]) == ("macro", "ill")
