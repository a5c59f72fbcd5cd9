"""The cross-checks of Q-learning's convergence, and that each of them can fail."""

import re
from fractions import Fraction

import numpy as np
import pytest

from pybellman.course.experiments import Trial, UnmetError, convergence, run_experiment
from pybellman.course.experiments.convergence import require_learned
from pybellman.lean.workspace import Workspace
from pybellman.mdp.qlearning import PolynomialStep, q_update
from pybellman.resources import LEAN_DIR, PROOFS_DIR
from pybellman.strategies import ExactMDP, mdps

HALF = Fraction(1, 2)

# The next state is a fair coin. Action 0 bets 1 on it, and action 1 pays 1 for certain.
BETTING = ExactMDP(np.full((2, 2, 2), HALF), np.array([[[1, -1], [1, 1]]] * 2), HALF)

BROKEN = {
    "summable steps": {"step_size": PolynomialStep(power=2, scale=0.5)},
    "an unvisited pair": {"exploration": [[0.5, 0.5], [1, 0]]},
    "a constant step with noise": {"step_size": 0.9},
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("power", [1, 0.8])
def test_a_run_that_meets_the_hypotheses_ends_near_the_optimum(power, seed):
    trial = Trial(seed)
    require_learned(trial, BETTING, PolynomialStep(power))
    assert trial.checks == 1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("broken", BROKEN)
def test_the_same_check_fails_without_a_hypothesis(broken, seed):
    with pytest.raises(UnmetError, match="Q ended"):
        require_learned(Trial(seed), BETTING, **BROKEN[broken])


@pytest.mark.parametrize(
    "name",
    [
        "q_learning_approaches_optimum",
        "growing_noise_averages_out",
        "constant_step_learns_two_loops",
    ],
)
def test_an_experiment_fails_against_the_optimum_of_another_discount(name, monkeypatch):
    right = convergence._optimal_q
    monkeypatch.setattr(convergence, "_optimal_q", lambda T, R, gamma: right(T, R, gamma**0.5))
    assert run_experiment(name, 0).status == "failed"


def lean_table(table):
    if not isinstance(table, np.ndarray):
        return f"({table} : Rat)"
    return f"(pick [{', '.join(map(lean_table, table))}])"


def lean_comparison(m, start, path, end, expected):
    states, actions = f"(Fin {m.states})", f"(Fin {m.actions})"
    model = f"(⟨{lean_table(m.T)}, {lean_table(m.R)}, {m.gamma}⟩ : MDP Rat {states} {actions})"
    learned = f"{model}.qLearning visitRate {lean_table(start)} {path[::-1]} {end}"
    return f"#eval decide ({learned} = {lean_table(expected)})"


def random_trajectory(m, start, rng, steps):
    """The pairs played, the last state, and the table after steps of 1 / visits."""
    Q, path, s = start, [], int(rng.integers(m.states))
    for _ in range(steps):
        a = int(rng.integers(m.actions))
        t = int(rng.choice(m.states, p=m.T[s, a].astype(float)))
        path.append((s, a))
        Q = q_update(Q, s, a, m.R[s, a, t], t, Fraction(1, path.count((s, a))), m.gamma)
        s = t
    return path, s, Q


def test_lean_and_python_learn_the_same_table_on_random_trajectories():
    trial = Trial(0)
    lines = [
        "import Bellman.QLearning.Visits",
        "open Bellman",
        "def pick {X : Type} [Inhabited X] {n : Nat} (l : List X) (i : Fin n) : X := l[i.val]!",
    ]
    models = trial.draw(mdps(max_states=3), 20)
    for m in models:
        start = trial.rng.integers(-9, 10, (m.states, m.actions)) * HALF
        path, end, Q = random_trajectory(m, start, trial.rng, 7)
        lines.append(lean_comparison(m, start, path, end, Q))
    Q[path[-1]] += Fraction(1, 10**30)
    lines.append(lean_comparison(m, start, path, end, Q))
    run = Workspace().run("\n".join(lines), timeout=None)
    assert [message.text for message in run.messages] == ["true"] * len(models) + ["false"]


PAGE = (PROOFS_DIR / "08-convergence.md").read_text(encoding="utf-8")


def test_the_page_shows_the_definitions_that_the_library_has():
    library = "\n".join(
        path.read_text(encoding="utf-8") for path in LEAN_DIR.glob("Bellman/*/*.lean")
    )
    shown = PAGE.partition("```lean4\n")[2].partition("```")[0]
    definitions = re.split(r"\n+(?=def )", shown.strip())
    assert len(definitions) > 1
    for definition in definitions:
        assert f"\n{definition}\n\n" in library
