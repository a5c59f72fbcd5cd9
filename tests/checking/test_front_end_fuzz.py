"""Damaged claim files give claims or located errors, and what is read can be printed."""

import random
import re
from pathlib import Path

from pybellman.checking.outline import outline
from pybellman.claims import Rejected, parse_claims
from pybellman.claims.printing import claim_to_latex, claim_to_text
from pybellman.language import __all__ as words

CASES = Path(__file__).parents[1] / "cases"
TOKEN = re.compile(r"\w+|[<>=!*]=|\*\*|\s+|.", re.DOTALL)
EXTRA = [
    *"()[]{},:;.+-*/^%@&|~<>=≤−'\"\\#\t\x00\x0c\n",
    *("**", "==", "!=", "n=", "lambda X:", "...", "None", "True", "0", "1e99", "1e-999", "2j"),
    *(" if ", " else ", " for ", " in ", " not ", " and ", " is ", "yield ", ":=", "*V", "**V"),
    *("range", "len", "max", "sum", "abs", "all", "two_loops", "s0", "f'{V}'", "[::2]", "()"),
    *words,
]


def damaged(count, seed):
    rng = random.Random(seed)
    files = [*sorted(CASES.glob("claims/*.py")), *sorted(CASES.glob("proofs/*.py"))]
    texts = [part for file in files for part in re.split(r"\n(?=def )", file.read_text())[1:]]
    for _ in range(count):
        tokens = TOKEN.findall(rng.choice(texts))
        names = [i for i, token in enumerate(tokens) if token.isidentifier() or token.isdigit()]
        for _ in range(rng.randint(1, 3)):
            at = rng.choice(names) if rng.random() < 0.7 else rng.randrange(len(tokens))
            new = rng.choice([rng.choice(EXTRA), tokens[rng.choice(names)], rng.choice(words)])
            tokens[at] = rng.choice([new, new, new + tokens[at], f"{new}({tokens[at]})", ""])
        yield "".join(tokens)


def read(text):
    """How many claims the text has."""
    claims = 0
    for item in parse_claims(text):
        if isinstance(item, Rejected):
            assert item.error.where.line and str(item.error), text
        else:
            claims += 1
            for obligation in outline(item):
                assert claim_to_text(obligation.claim) and claim_to_latex(obligation.claim)
    return claims


def test_damaged_files_never_crash_the_reader():
    assert sum(map(read, damaged(600, seed=0))) > 10
