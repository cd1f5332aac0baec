"""Times the workbench from a keystroke to the painted answer, in headless Chromium, on models of 100 rules.

    cargo build --release && python benchmarks/workbench.py

It fails if the 95th percentile of any kind of case is over the target.
"""

import argparse
import csv
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parents[1]
TARGET_MS = 50
RULES = 100
ATTRIBUTES = 12
CLASSES = ["a", "b", "c", "d"]
CHANGES = 100

# Resolves once the frame that holds the new answer has been laid out and painted.
TIME_ONE_CHANGE = """async (text) => {
  const field = document.querySelector(".case label input");
  const changed = new Promise((done) => {
    const observer = new MutationObserver(() => (observer.disconnect(), done()));
    observer.observe(document.getElementById("answer"), { childList: true });
  });
  field.value = text;
  const start = performance.now();
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await changed;
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def published_model(irin: Path, folder: Path, chance: random.Random) -> Path:
    """Every one of its rules reads every attribute, and fires on every case."""
    table, model = folder / "table.csv", folder / "published.toml"
    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*(f"x{at}" for at in range(ATTRIBUTES)), "class"])
        for _ in range(1000):
            values = [round(chance.uniform(0, 100), 1) for _ in range(ATTRIBUTES)]
            writer.writerow([*values, CLASSES[(values[0] > 50) + 2 * (values[1] > values[2])]])
    train = ["train", table, "--method", "published", "--max-rules", str(RULES), "-o", model]
    subprocess.run([irin, *train], check=True, capture_output=True)
    return model


def ramp_model(folder: Path, chance: random.Random, activation: str) -> Path:
    """Rules of the compact kind, written at random because that learner stops well short of 100."""
    lines = ["format = 2", f"classes = {CLASSES}", f'activation = "{activation}"']
    for at in range(ATTRIBUTES):
        lines.append(f"attributes.x{at} = {{ range = [0, 100], quantiles = {list(range(2, 100, 5))} }}")
    for rule in range(RULES):
        conclusion = "10" if activation == "points" else "0.9\nweight = 0.5"
        lines += [f"[rules.R{rule + 1}]", f"then.{chance.choice(CLASSES)} = {conclusion}"]
        for at in chance.sample(range(ATTRIBUTES), 3):
            low = chance.randrange(80)
            words = chance.choice([f"from {low}, fully at {low + 20}", f"below {low + 20}, fully at {low}"])
            lines.append(f'if.x{at} = "{words}"')
    model = folder / f"{activation}.toml"
    model.write_text("\n".join(lines))
    return model


def milliseconds(page: Page, others: str, chance: random.Random) -> list[float]:
    """Changes the first field again and again, with the same text in all the others."""
    fields = page.locator(".case label input").all()
    assert len(fields) == ATTRIBUTES
    for field in fields:
        field.fill(others)
    page.locator("body:not([aria-busy])").wait_for()
    return [page.evaluate(TIME_ONE_CHANGE, f"{chance.uniform(0, 100):.1f}") for _ in range(CHANGES)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--binary", type=Path, default=ROOT / "target/release/irin")
    parser.add_argument("--browser", default=shutil.which("chromium"))
    options, chance, slowest = parser.parse_args(), random.Random(0), 0.0

    print(f"{'model':10} {'other inputs':13} {'median':>7} {'95th':>6} {'worst':>6}  (ms, of {CHANGES})")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=options.browser).new_page()
        for model in [
            ramp_model(Path(folder), chance, "points"),
            ramp_model(Path(folder), chance, "absolute"),
            published_model(options.binary, Path(folder), chance),
        ]:
            command = [options.binary, "serve", model]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
                try:
                    address = server.stdout.readline().decode().strip()
                    page.goto(address + "rules")
                    assert page.get_by_text("Delete", exact=True).count() == RULES
                    page.goto(address)
                    for kind, others in [("numbers", "42"), ("ranges", "30 to 70"), ("blank", "")]:
                        times = milliseconds(page, others, chance)
                        median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
                        print(f"{model.stem:10} {kind:13} {median:7.1f} {high:6.1f} {max(times):6.1f}")
                        slowest = max(slowest, high)
                finally:
                    server.terminate()
    return int(slowest > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
