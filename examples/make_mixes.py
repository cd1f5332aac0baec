"""Writes mixes.csv and new_mixes.csv beside this file: invented concrete mixes and their strengths.

Strength falls with the ratio of water to binder, as in Abrams' law, and grows with age. It is no design aid.
"""

import csv
import math
import random
from pathlib import Path

PRESS_LIMIT = 60
COLUMNS = ["cement", "fly_ash", "water", "air", "curing", "age", "strength"]


def specimen(draw: random.Random) -> list[object]:
    """Masses in kg per cubic metre, air in percent, age in days and strength in MPa."""
    cement, water = draw.randrange(240, 481, 5), draw.randrange(145, 216)
    fly_ash = draw.choice([0, draw.randrange(30, 141, 5)])
    air, curing = round(draw.uniform(1, 7), 1), draw.choice(["moist", "moist", "dry"])
    age = draw.choice([3, 7, 14, 28, 28, 56, 90])
    at_28_days = 135 / 9 ** (water / (cement + 0.4 * fly_ash)) * (1.1 - 0.045 * air)
    strength = at_28_days * age / (4 + 0.85 * age) * (1 if curing == "moist" else 0.82)
    strength *= math.exp(draw.gauss(0, 0.08))
    shown = f">{PRESS_LIMIT}" if strength > PRESS_LIMIT else round(strength, 1)
    return [cement, fly_ash, water, "" if draw.random() < 0.08 else air, curing, age, shown]


def write(name: str, rows: list[list[object]]) -> None:
    with Path(__file__).with_name(name).open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    draw = random.Random(1)
    write("mixes.csv", [COLUMNS, *(specimen(draw) for _ in range(400))])
    new = [
        ["slab", 340, 0, 175, 2.0, "moist", 28],
        ["footing", 300, 80, "165 to 205", "", "moist", 28],
        ["typo", 3400, 0, 175, 2.0, "moist", 28],
    ]
    write("new_mixes.csv", [["mix", *COLUMNS[:-1]], *new])
