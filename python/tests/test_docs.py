"""The `python` blocks of each page, run in order in a folder that holds a copy of the examples."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
    if "```python\n" in page.read_text("utf-8")
]


def run_commands(block):
    irin = f'irin() {{ {shlex.quote(sys.executable)} -m irin "$@"; }}; '
    for command in re.findall(r"^\$ (.*)", block.replace("\\\n", ""), re.MULTILINE):
        subprocess.run(irin + command, shell=True, check=True, timeout=300)


def run_code(block, page, line, names):
    """A block with `>>>` prompts must also print what it shows."""
    if not block.startswith(">>>"):
        exec(compile("\n" * line + block, page, "exec"), names)
        return
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), line)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
    names.update(test.globs)


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_on_a_page_run(page, examples):
    shutil.copytree(examples, "examples")
    text, names = page.read_text("utf-8"), {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        if block[1] == "python":
            run_code(block[2], page, text.count("\n", 0, block.start(2)), names)
        elif "```python\n" in text[block.end() :]:
            # The command has its own test of these, but later code may read what they write.
            run_commands(block[2])
