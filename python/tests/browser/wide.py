"""A large model, with ten classes, thirty attributes and long names."""

import random

NAMES = [f"concentration_of_dissolved_substance_in_sample_number_{at}" for at in range(29)]
CLASSES = [f"A rather long name for the kind of failure number {at}" for at in range(10)]
WARDS = [f"Department of cardiothoracic surgery, {side} wing" for side in ["east", "west"]]


def write(irin, activation="points"):
    """Writes `wide.toml` and a table for it, `wide.csv`."""
    chance = random.Random(0)
    lines = ["format = 2", 'target = "failure"', f"classes = {CLASSES}", f'activation = "{activation}"']
    lines += [f"attributes.{name} = {{ range = [0, 100], quantiles = [20, 40, 60, 80] }}" for name in NAMES]
    lines += [f'attributes.ward.categories."{ward}" = 1' for ward in WARDS]
    conditions = [f'{name} = "rising from 10 to {50 + at}"' for at, name in enumerate(NAMES)]
    for at, condition in enumerate([*conditions, f"ward = {WARDS[:1]}"]):
        then = "20" if activation == "points" else "0.9\nweight = 0.5"
        lines += [f"[rules.R{at + 1}]", f"if.{condition}", f'then."{CLASSES[at % 10]}" = {then}']
    (irin.folder / "wide.toml").write_text("\n".join(lines))
    values = [[chance.randrange(100) for _ in NAMES] for _ in range(300)]
    cases = [[*row, chance.choice(WARDS), CLASSES[row.index(max(row[:10]))]] for row in values]
    irin.write("wide.csv", [[*NAMES, "ward", "failure"], *cases])
