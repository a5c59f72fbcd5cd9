"""A short run of `soundness.py`: on random claims, nothing is proved and refuted, or crashes."""

from collections import Counter
from types import SimpleNamespace

import pytest
import soundness


@pytest.mark.parametrize("first", [0, 100])
def test_nothing_is_both_proved_and_refuted(first):
    trials = [soundness.trial(seed) for seed in range(first, first + 100)]
    assert [report for result, report in trials if result in soundness.FAULTS] == []
    counts = Counter(result for result, _ in trials)
    assert counts["proved"] >= 20
    assert counts["violated"] >= 20


def test_an_unsound_prover_is_caught(monkeypatch):
    monkeypatch.setattr(soundness, "prove", lambda *_, **__: SimpleNamespace(proved=True))
    assert "unsound" in [soundness.trial(seed)[0] for seed in range(1, 6)]
