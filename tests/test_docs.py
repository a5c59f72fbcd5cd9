"""The manual's examples run and print what it shows, and its links lead somewhere.

A fence with `title="name"` is saved under that name. Each `$` line of a `console` fence is run, and
a `pycon` fence is a doctest. In expected output, `...` stands for any text.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_console(text):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"(?m)^\$ ", text)[1:]:
        command, _, expected = example.partition("\n")
        env = {**os.environ, "PATH": path}
        run = subprocess.run(
            command, shell=True, env=env, capture_output=True, text=True, check=False
        )
        shown = run.stderr if expected.startswith("error:") else run.stdout
        assert "Traceback" not in run.stderr
        assert doctest.OutputChecker().check_output(expected, shown, LOOSELY), (
            run.stdout + run.stderr
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for fence in (x for x in MarkdownIt().parse(page.read_text()) if x.type == "fence"):
        if title := re.search(r'title="(.+)"', fence.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(fence.content)
        elif fence.info == "console":
            run_console(fence.content)
        elif fence.info == "pycon":
            test = doctest.DocTestParser().get_doctest(fence.content, names, page.name, None, 0)
            assert (
                not doctest.DocTestRunner(optionflags=LOOSELY).run(test, clear_globs=False).failed
            )
            names = test.globs


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("proofs/*.md")], ids=lambda page: page.name)
def test_links(page):
    inline = (x for token in MarkdownIt().parse(page.read_text()) for x in token.children or ())
    targets = [x.attrs["href"].partition("#")[0] for x in inline if x.type == "link_open"]
    assert [x for x in targets if "://" not in x and not (page.parent / x).exists()] == []
