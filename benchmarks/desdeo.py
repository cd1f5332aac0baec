"""Prediction on one thread, beside desdeo-brb 1.1.0, and the cost of ever larger grids.

pip install . desdeo-brb==1.1.0
python benchmarks/desdeo.py
"""

import itertools
import timeit
from collections.abc import Callable
from dataclasses import dataclass

import desdeo_brb
import numpy as np
from numpy.typing import NDArray

import irin

ROWS = 10_000
CLASSES = 3

Floats = NDArray[np.float64]


@dataclass
class Numbers:
    """A random base. The attribute weights all differ, which is irin's slowest case."""

    levels: Floats
    antecedents: NDArray[np.generic]
    """By rule and attribute: a level's position or, in an extended base, a distribution over the levels."""
    beliefs: Floats
    rule_weights: Floats
    attribute_weights: Floats

    @property
    def is_extended(self) -> bool:
        return self.antecedents.ndim == 3


def draw(random: np.random.Generator, antecedents: NDArray[np.generic], levels: int) -> Numbers:
    rules, attributes = antecedents.shape[:2]
    beliefs, weights = random.dirichlet(np.ones(CLASSES), rules), random.dirichlet(np.full(rules, 10))
    return Numbers(
        np.linspace(0, 1, levels), antecedents, beliefs, weights, random.uniform(0.2, 1, attributes)
    )


def grid(random: np.random.Generator, attributes: int, levels: int) -> Numbers:
    return draw(random, np.array(list(itertools.product(range(levels), repeat=attributes))), levels)


def table(prefix: str, values: list[object]) -> str:
    return "{ " + ", ".join(f"{prefix}{position} = {value}" for position, value in enumerate(values)) + " }"


def ours(numbers: Numbers) -> irin.RuleBase:
    """An extended base becomes a published one, which combines its rules twice: once for each end."""
    lines = ["format = 1", 'target = "y"', f"classes = {[f'c{position}' for position in range(CLASSES)]}"]
    if numbers.is_extended:
        lines.append('combination = "ends"')
    for position, weight in enumerate(numbers.attribute_weights):
        lines.append(
            f"attributes.x{position} = {{ weight = {weight}, levels = {table('L', list(numbers.levels))} }}"
        )
    for position, antecedent in enumerate(numbers.antecedents):
        beliefs = numbers.beliefs[position].tolist()
        if numbers.is_extended:
            tests = [
                f"{{ like = {table('L', [[it, it] for it in degrees])} }}" for degrees in antecedent.tolist()
            ]
            beliefs = [[belief * 0.9, min(belief * 1.1, 1.0)] for belief in beliefs]
        else:
            tests = [f'"L{level}"' for level in antecedent]
        weight = numbers.rule_weights[position]
        rule = f"if = {table('x', tests)}, then = {table('c', beliefs)}, weight = {weight}"
        lines.append(f"rules.R{position} = {{ {rule} }}")
    return irin.RuleBase.from_toml("\n".join(lines))


def theirs(numbers: Numbers) -> desdeo_brb.BRBModel:
    rules, attributes = numbers.antecedents.shape[:2]
    levels, grades = [numbers.levels] * attributes, np.arange(float(CLASSES))
    base = desdeo_brb.RuleBase(
        precedent_referential_values=levels,
        consequent_referential_values=grades,
        belief_degrees=numbers.beliefs,
        rule_weights=numbers.rule_weights,
        attribute_weights=np.tile(numbers.attribute_weights, (rules, 1)),
        antecedent_beliefs=list(numbers.antecedents.swapaxes(0, 1)) if numbers.is_extended else None,
        rule_antecedent_indices=None if numbers.is_extended else numbers.antecedents,
    )
    return desdeo_brb.BRBModel(levels, grades, rule_base=base)


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    return 1000 * min(timeit.repeat(work, number=1, repeat=repeats))


def measure(name: str, numbers: Numbers, random: np.random.Generator, *, compare: bool) -> None:
    rules, attributes = numbers.antecedents.shape[:2]
    X, base = random.random((ROWS, attributes)), ours(numbers)
    own = milliseconds(lambda: base.predict_proba(X, n_jobs=1), 30)
    line = f"{name:9}{rules:7}{attributes:12}{own:10.1f}"
    if compare:
        peer = theirs(numbers)
        if not numbers.is_extended:
            # The two define likeness differently, so only a grid's answers can be compared.
            expected = peer.predict(X[:200]).combined_belief_degrees
            np.testing.assert_allclose(base.predict_proba(X[:200]), expected, atol=1e-8)
        other = milliseconds(lambda: peer.predict(X), 7)
        line += f"{other:16.0f}{other / own:8.0f}"
    print(line, flush=True)


def main() -> None:
    random = np.random.default_rng(0)
    print(f"Least time for {ROWS:,} rows\nbase       rules  attributes  irin, ms  desdeo-brb, ms   ratio")
    measure("extended", draw(random, random.dirichlet(np.ones(3), (128, 8)), 3), random, compare=True)
    for levels in (3, 4, 6):
        measure("grid", grid(random, 6, levels), random, compare=levels == 3)


if __name__ == "__main__":
    main()
