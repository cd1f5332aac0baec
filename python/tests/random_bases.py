"""Rule bases and cases for the tests of exports."""

import json

import numpy as np
import pandas as pd

import irin


def random_conditions(random):
    tests = {
        "u": ["Low", "Middle", "High", "at most 5"],
        "v": ["at least 3", "at most 6", "high (from 2, fully at 5)", "between 0 and 7 (fully from 1 to 4)"],
        "k": ["p", "q or r"],
        "m": ["q", "p or r"],
    }
    return {name: str(random.choice(own)) for name, own in tests.items() if random.random() < 0.5}


def random_points(random):
    """Two or three classes, and attributes with and without distributions and points for "not known"."""
    classes = list("abc"[: random.integers(2, 4)])
    base = irin.RuleBase.from_toml(f"""
        format = 2
        classes = {classes}
        activation = "points"
        attributes.u.levels = {{ Low = 0, Middle = 4, High = 9 }}
        attributes.v = {{ range = [0, 9], quantiles = [1, 3, 4, 4.5, 5, 6, 8] }}
        attributes.k.categories = ["p", "q", "r"]
        attributes.m = {{ categories = {{ p = 5, q = 1, r = 1 }}, not_known.a = 7, gaps.rows = 20 }}
        rules.start.then.a = -9
    """)
    scale = random.choice([20, 300])
    for _ in range(random.integers(0, 12)):
        base.add_rule(random_conditions(random), points={it: random.uniform(-scale, scale) for it in classes})
    for attribute in random.choice(list("uvk"), 2):
        base.set_not_known(attribute, {"b": random.uniform(-30, 30)})
    return base


def random_base(random, activation):
    """Every kind of plain condition, with and without distributions, weights and reliabilities."""
    weight = random.choice([0, 0.3, 1])
    lines = [
        f'format = 1\ntarget = "y"\nclasses = ["a", "b", "c"]\nactivation = "{activation}"',
        f"attributes.u = {{ levels = {{ Low = 0, Middle = 4, High = 9 }}, weight = {weight} }}",
        "attributes.v = { range = [0, 9], quantiles = [1, 3, 4, 8] }",
        'attributes.k = { categories = ["p", "q", "r"] }',
        "attributes.m = { categories = { p = 5, q = 2, r = 1 } }",
    ]
    base = irin.RuleBase.from_toml(
        "\n".join([*lines, 'rules.first = { if.u = "Low", then = { a = 0.9 }, weight = 0.5 }'])
    )
    for _ in range(random.integers(1, 9)):
        conditions = random_conditions(random)
        beliefs = np.eye(4)[random.integers(3)] if random.random() < 0.4 else random.dirichlet([1] * 4)
        rule = base.add_rule(
            conditions, dict(zip("abc", beliefs.tolist(), strict=False)), weight=random.uniform(0, 0.99)
        )
        if random.random() < 0.4:
            base.set_reliability(
                rule, float(random.choice([0.0, 0.6, 1.0 if activation == "normalised" else 0.99]))
            )
    return base


def base_of(*rules, attribute="x", activation="absolute"):
    version = 2 if activation == "points" else 1
    head = f'format = {version}\ntarget = "y"\nclasses = ["a", "b"]\nactivation = "{activation}"\n'
    head += f"attributes.{attribute}.levels = {{ Low = 0, High = 1 }}\n" if attribute else ""
    return irin.RuleBase.from_toml(
        head + "\n".join(f"rules.R{n} = {{ {rule} }}" for n, rule in enumerate(rules))
    )


def random_of(random, activation):
    """A base with this activation. Half of them have error costs."""
    base = random_points(random) if activation == "points" else random_base(random, activation)
    if random.random() < 0.5:
        return base
    text = base.to_toml().replace("format = 1", "format = 2")
    return irin.RuleBase.from_toml(text + "\n[error_costs]\na = 4.3\nb = { a = 0.37 }\n")


def random_cases(random, rows):
    """Cases for those bases: gaps, new categories, far values, and values on and beside thresholds."""
    numbers = [*range(-1, 11), 2 + 1e-13, 4 + 1e-9, 2.5, 6.75, np.nan, np.nan, 1e308, -1e308]
    texts = ["p", "q", "r", "new", None]
    choices = {"u": numbers, "v": numbers, "k": texts, "m": texts}
    return pd.DataFrame({name: random.choice(cells, rows) for name, cells in choices.items()})


def assert_decides_alike(base, X, prediction):
    """Each prediction has the least expected cost, but for rounding."""
    costs = pd.DataFrame(1 - np.eye(len(base.classes)), base.classes, base.classes)
    if "error_costs" in base.to_toml():
        costs.loc["a"] *= 4.3
        costs.loc["b", "a"] = 0.37
    expected = base.predict_proba(X) @ costs.to_numpy()
    said = expected[np.arange(len(expected)), [base.classes.index(name) for name in prediction]]
    np.testing.assert_allclose(said, expected.min(axis=1), rtol=0, atol=1e-9)


def awkward_base():
    """A base whose names look like formulas, quotes, comments and patterns, and cases for it."""
    classes, size, kind = ["=1+1", 'it\'s "so"', "a\n-- b"], 'size "mm"; --', "=A1"
    kinds = ["=2*3", "O'Neil", 'a"b', "*", "?", "red", "Red", "007", "7", "x" * 300, "Tromsø"]
    quote = json.dumps
    base = irin.RuleBase.from_toml(f"""
        format = 2
        target = {quote("=SUM(1)" + chr(10) + "SELECT")}
        classes = {quote(classes)}
        activation = "points"
        attributes.{quote(size)}.range = [0, 9]
        attributes.{quote(kind)}.categories = {quote(kinds)}
        attributes.irin_match_1.range = [0, 9]
        rules."=R1" = {{ if.{quote(size)} = "rising from 1 to 8", then.{quote(classes[1])} = 21 }}
        rules.R2 = {{ if.irin_match_1 = "at least 5", then.{quote(classes[2])} = 13 }}
    """)
    for points, name in enumerate(kinds, 1):
        base.add_rule({kind: quote([name])}, points={classes[0]: points})
    cells = [*kinds, "RED", "r*", None]
    return base, pd.DataFrame({size: np.linspace(0, 9, 14), kind: cells, "irin_match_1": [1, 7] * 7})


def random_with_outcome(random, kind):
    """A base of four grades, or of a number on the linear or the doubling scale."""
    name = "step" if kind == "grades" else "y"
    lines = ['format = 2\ntarget = "y"\nactivation = "points"']
    if kind == "grades":
        lines += [
            'classes = ["a", "b", "c", "d"]\noutcome.kind = "grades"\nrules.start.then = { b = 9, c = 4 }'
        ]
    else:
        lines += [
            f'outcome = {{ kind = "number", scale = "{kind}", never_below = 2 }}\nrules.start.then.y = 15'
        ]
    lines += [
        "attributes.u.levels = { Low = 0, Middle = 4, High = 9 }",
        "attributes.v = { range = [0, 9], quantiles = [1, 3, 4, 4.5, 5, 6, 8] }",
        'attributes.k.categories = ["p", "q", "r"]',
        f"attributes.m = {{ categories = {{ p = 5, q = 1, r = 1 }}, not_known.{name} = 7 }}",
    ]
    for n in range(6):
        lines += [
            f'rules.R{n}.if.{it} = "{test}"' for it, test in (random_conditions(random) or {"k": "p"}).items()
        ]
        lines += [f"rules.R{n}.then.{name} = {random.uniform(-20, 20):.2f}"]
    return irin.RuleBase.from_toml("\n".join(lines))


def assert_estimates_alike(base, X, prediction):
    np.testing.assert_allclose(prediction, base.predict_utility(X).expected, rtol=1e-12, atol=1e-9)
