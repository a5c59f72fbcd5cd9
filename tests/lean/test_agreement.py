"""Lean's value for each word and node is exactly Python's, and a difference is named."""

from dataclasses import replace
from fractions import Fraction
from typing import get_args

import pytest
from every_construct import CLAIMS

from pybellman.claims import Claim, parse_claim
from pybellman.claims.rewrite import subterms
from pybellman.claims.terms import Binder, BinderKind, Call, Op, OpName, Term
from pybellman.claims.vocabulary import unfold
from pybellman.claims.words import WORDS
from pybellman.lean.agreement import Sample, agree
from pybellman.lean.workspace import Workspace
from pybellman.search.exact import evaluate
from pybellman.search.sampling import examples


def definition_of_optimum():
    """Users can't write a fixed point, but a word's definition has one."""
    claim = parse_claim("def optimum():\n    assert Vstar >= 0")
    optimum, zero = claim.conclusion.args
    return Claim("optimum", (), (), Op("ge", (unfold(optimum), zero)), claim.where)


def sample(key, claim):
    return Sample(key, claim, examples(claim, 4, 0))


EVERYTHING = {**CLAIMS, "a fixed point": definition_of_optimum()}


@pytest.fixture(scope="module")
def outcomes():
    return agree([sample(*item) for item in EVERYTHING.items()], evaluate)


def test_the_claims_cover_the_language():
    terms = list(subterms(*(claim.conclusion for claim in EVERYTHING.values())))
    assert {type(term) for term in terms} == set(get_args(Term))
    assert {term.word for term in terms if isinstance(term, Call)} == set(WORDS)
    assert {term.op for term in terms if isinstance(term, Op)} == set(get_args(OpName))
    assert {term.kind for term in terms if isinstance(term, Binder)} == set(get_args(BinderKind))


@pytest.mark.parametrize("key", EVERYTHING)
def test_lean_and_python_agree(outcomes, key):
    assert outcomes[key].passed, outcomes[key].detail
    assert not outcomes[key].detail.startswith("0 ")


def nudged(data):
    if isinstance(data, tuple):
        return (*data[:-1], nudged(data[-1]))
    return not data if isinstance(data, bool) else data + Fraction(1, 10**30)


def test_each_wrong_word_is_named():
    """Each claim gets its own wrong evaluator, and all go to Lean together."""
    samples = []
    for claim in CLAIMS.values():
        for term in subterms(claim.conclusion):
            if isinstance(term, Call) and term.word not in {s.key for s in samples}:
                instances = [
                    replace(i, args={**i.args, "wrong": term.word}) for i in examples(claim, 2, 1)
                ]
                samples.append(Sample(term.word, claim, instances))

    def faulty(term, instance):
        value = evaluate(term, instance)
        return nudged(value) if getattr(term, "word", None) == instance.args["wrong"] else value

    outcomes = agree(samples, faulty)
    assert set(outcomes) == set(WORDS)
    for word, outcome in outcomes.items():
        assert not outcome.passed
        assert f"disagree about the word {WORDS[word].name} ({word})" in outcome.detail


def test_a_second_run_does_not_start_lean(monkeypatch):
    claim = parse_claim("def demo(V: Value):\n    assert B(V) <= Vstar")
    first = agree([sample("demo", claim)], evaluate)
    monkeypatch.delattr(Workspace, "run")
    assert agree([sample("demo", claim)], evaluate) == first
    assert first["demo"].passed
