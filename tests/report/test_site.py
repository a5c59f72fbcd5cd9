"""`pybellman report` on a few results, read in headless Chromium."""

import re
import shutil
import subprocess
import sys

import pytest
from browsing import broken_links, phone, visit

IDS = ("3.1", "3.2", "a_priori", "break_even_value", "upfront_with_signed_rewards")
MARKUP = "<img src=x onerror=alert(1)>"
WRONG = f"""# A course {MARKUP}

<script>alert(1)</script> [a link](javascript:alert(1))

## 1.1 Too good {MARKUP}

```python
def too_good(V: Value, W: Value):
    assert norm(B(V) - B(W)) <= 0
    assert norm(B(V) - B(W)) <= gamma**2 * norm(V - W)
```

- Lean: `MDP.norm_bellman_sub_le`
- Hints:
  - {MARKUP}
"""


def report(*args):
    command = [sys.executable, "-m", "pybellman", "report", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def everything(folder):
    """The text of all the files, without its tags."""
    texts = (path.read_text(encoding="utf-8") for path in folder.iterdir())
    return re.sub(r"<[^>]*>", "", "".join(texts))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    done = report(folder, *IDS)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


@pytest.fixture(scope="module")
def tab():
    with phone() as found:
        yield found


def test_every_page_fits_a_phone_and_every_link_leads_somewhere(site, tab):
    assert broken_links(site) == []
    names = ["index", "graph", "02-two-loops", "03-contraction", "05-rates"]
    for name in [*names, "Bellman.MDP.Operators"]:
        visit(tab, site / f"{name}.html")


def test_a_result_has_all_its_parts(site, tab):
    visit(tab, site / "03-contraction.html")
    card = tab.locator("#contraction")
    assert card.locator("> header .badge").inner_text() == "proved"
    assert card.locator("> .statement .formula").text_content() == "‖ℬ(V)−ℬ(W)‖≤γ·‖V−W‖"
    assert card.locator(".chip .green").count() == 3
    assert card.locator(".derivation .link .tick.green").count() >= 2
    assert "theorem norm_bellman_sub_le" in card.locator("pre").inner_text()
    squared = card.locator(".mutant", has_text="γ → γ^2")
    assert squared.locator(".badge").inner_text() == "refuted"
    assert squared.locator("svg circle").count() == 1
    assert tab.evaluate("document.fonts.ready.then(x => [...x][0].status)") == "loaded"


def test_an_erratum_is_shown_as_refuted(site, tab):
    visit(tab, site / "05-rates.html")
    card = tab.locator("#upfront_with_signed_rewards")
    assert card.locator("> header .badge").inner_text() == "erratum: refuted"
    assert card.locator("> .counterexample svg").is_visible()


def test_the_graph_has_leans_dependencies_and_leads_to_the_results(site, tab):
    visit(tab, site / "graph.html")
    edges = tab.locator(".graph path").evaluate_all(
        "all => all.map(x => [x.dataset.from, x.dataset.to])"
    )
    assert ["3.1", "3.2"] in edges
    assert ["3.2", "5.2"] in edges
    assert ["3.1", "5.2"] not in edges
    tab.locator(".graph a", has_text="3.2").click()
    tab.wait_for_url("**/03-contraction.html#3.2")


def test_dark_mode_reaches_the_figures(site, tab):
    visit(tab, site / "02-two-loops.html")
    inks = []
    for scheme in ("dark", "light"):
        tab.emulate_media(color_scheme=scheme)
        fill = tab.locator(".plate text").first.evaluate("x => getComputedStyle(x).fill")
        inks.append(int(re.findall(r"\d+", fill)[0]))
    assert inks[0] > 200 > 60 > inks[1]


def test_hidden_solutions_are_in_no_file_even_over_an_earlier_site(site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    (folder / "notes.html").write_text("mine")
    proofs = ["the rewards cancel", "take any", "M.abs_bellman_sub_le V W"]
    assert [x for x in proofs if x in everything(folder)] == proofs
    assert report(folder, "3.2", "--hide-solutions", "--no-mutants").returncode == 0
    text = everything(folder)
    assert [x for x in proofs if x in text] == []
    assert "theorem norm_bellman_sub_le" in text
    assert (folder / "notes.html").read_text() == "mine"
    assert broken_links(folder) == []


def test_an_edited_page_stops_the_run_before_anything_changes(site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "site")
    page = folder / "05-rates.html"
    page.write_bytes(page.read_bytes().replace(b"<main>", b"<main>Read this for Monday."))
    before = everything(folder)
    done = report(folder, "3.2")
    assert (done.returncode, everything(folder)) == (2, before)
    assert "05-rates.html" in done.stderr


def test_a_false_result_is_shown_as_failed_and_its_text_stays_text(tmp_path, tab):
    (tmp_path / "01-wrong.md").write_text(WRONG, encoding="utf-8")
    done = report(tmp_path / "site", "--proofs", tmp_path, "--no-mutants")
    assert done.returncode == 1, done.stderr
    assert "Not verified: 1.1 too_good" in done.stdout
    assert broken_links(tmp_path / "site") == []
    visit(tab, tmp_path / "site/01-wrong.html")
    assert tab.locator("h1").inner_text() == f"A course {MARKUP}"
    assert tab.locator(".card > header .badge").inner_text() == "not established"
    assert (tab.locator(".chip .red").count(), tab.locator(".green").count()) == (3, 0)
    visit(tab, tmp_path / "site/graph.html")
    assert tab.locator(".failing").count() == 1
    visit(tab, tmp_path / "site/index.html")
    assert "too_good" in tab.locator("#failures").inner_text()
