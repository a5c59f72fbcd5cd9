"""Lean identifiers for users' names, which must never capture, shadow or inject anything."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Container
from itertools import count

from pybellman.claims.words import WORDS

_GREEK = {
    "alpha": "α", "beta": "β", "delta": "δ", "eps": "ε", "epsilon": "ε", "eta": "η", "theta": "θ",
    "kappa": "κ", "mu": "μ", "nu": "ν", "pi": "π", "rho": "ρ", "sigma": "σ", "tau": "τ",
    "phi": "φ", "Phi": "Φ", "psi": "ψ", "omega": "ω",
}  # fmt: skip

# Lean takes Greek letters in identifiers, apart from λ, Π and Σ.
_FOREIGN = re.compile(r"[^A-Za-z0-9_α-κμ-ωΑ-ΟΡΤ-Ω]+")
_LONGEST = 40

# Lean's other keywords have an underscore after a word, which `variable_name` never leaves.
_KEYWORDS = """
    Prop Sort StateRefT Type abbrev at attribute axiom bif break by calc catch class coinductive
    continue def deriving do dsimproc elab else end example exists export extends finally for
    forall from fun generalizing have haveI hiding idbg if import in include inductive
    inferInstanceAs infix infixl infixr initialize instance let letI local logNamedError
    logNamedErrorAt logNamedWarning logNamedWarningAt macro match matches meta mut mutual namespace
    nofun nomatch noncomputable nonrec notation omit opaque open partial postfix prefix private
    protected public renaming repeat reprove return scoped seal section show simproc sorry
    structure suffices syntax then theorem throwError throwErrorAt throwNamedError
    throwNamedErrorAt try universe unless unsafe unseal until using variable where while with
"""

# What generated statements and proofs mention, besides the words' own counterparts.
_MENTIONED = """
    K S A M γ Bellman MDP Nat Rat Fin Bool True False Classical Or And Eq Iff Tendsto fixedPoint
    partialSum abs max min dist Replay Rules Checkable row fails check argument
    rfl this funext congrFun trivial id
"""

RESERVED = frozenset(
    re.findall(r"\w+", _KEYWORDS + _MENTIONED)
    + re.findall(r"(?<![.{\w])\w+", " ".join(word.lean for word in WORDS.values()))
)


def _plain(name: str) -> str:
    """The name with only the characters that every Lean identifier may have."""
    return _FOREIGN.sub("", unicodedata.normalize("NFKD", name))[:_LONGEST]


def variable_name(name: str, taken: Container[str]) -> str:
    """An identifier that looks like `name` and is neither reserved nor taken."""
    head, *rest = [part for part in _plain(name).split("_") if part] or ["x"]
    letters = head.rstrip("0123456789")
    head = _GREEK.get(letters, letters) + head[len(letters) :]
    if head[0].isdigit():
        head = f"x{head}"
    if len(head) == 1:
        stem = "_".join([head, *rest])
    else:
        stem = head + "".join(part[0].upper() + part[1:] for part in rest)
        stem = _plain(stem)
    options = (stem + ("'" * n if n < 3 else f"'{n}") for n in count())
    return next(option for option in options if option not in RESERVED and option not in taken)


def theorem_name(name: str, taken: Container[str] = (), suffix: str = "") -> str:
    """An identifier for the theorem that states a claim. Nothing in the library starts this way."""
    stem = "claim_" + _plain(re.sub(r"[ .-]", "_", name)) + suffix
    options = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
    return next(option for option in options if option not in taken)


def comment(text: str) -> str:
    """Any text as a one-line Lean comment."""
    return "-- " + "".join(c if c.isprintable() else " " for c in text)
