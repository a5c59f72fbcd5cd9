"""The proof checker companion for the theory of finite Markov decision processes.

Each name here is imported at first use, so that `import pybellman` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pybellman.api import check as check
    from pybellman.checking.verdict import Verdict as Verdict
    from pybellman.errors import InputError as InputError
    from pybellman.lean.certificate.certifying import Certificate as Certificate
    from pybellman.lean.certificate.certifying import certify as certify
    from pybellman.mdp.algorithms import evaluate_policy as evaluate_policy
    from pybellman.mdp.algorithms import greedy_policy as greedy_policy
    from pybellman.mdp.algorithms import iterative_policy_evaluation as iterative_policy_evaluation
    from pybellman.mdp.algorithms import policy_evaluation_steps as policy_evaluation_steps
    from pybellman.mdp.algorithms import policy_iteration as policy_iteration
    from pybellman.mdp.algorithms import policy_iteration_steps as policy_iteration_steps
    from pybellman.mdp.algorithms import q_values as q_values
    from pybellman.mdp.algorithms import value_iteration as value_iteration
    from pybellman.mdp.algorithms import value_iteration_steps as value_iteration_steps
    from pybellman.mdp.model import MDP as MDP
    from pybellman.mdp.qlearning import EpsilonGreedy as EpsilonGreedy
    from pybellman.mdp.qlearning import PolynomialStep as PolynomialStep
    from pybellman.mdp.qlearning import Softmax as Softmax
    from pybellman.mdp.qlearning import q_learning as q_learning
    from pybellman.mdp.qlearning import q_learning_steps as q_learning_steps
    from pybellman.mdp.qlearning import q_update as q_update
    from pybellman.mdp.readers import load_model as load_model
    from pybellman.mdp.readers.environments import from_gymnasium as from_gymnasium
    from pybellman.mdp.solution import LoopError as LoopError
    from pybellman.mdp.solution import Solution as Solution
    from pybellman.mdp.solution import ToleranceError as ToleranceError
    from pybellman.mdp.solving import solve as solve
    from pybellman.mdp.symbolic import solve_symbolic as solve_symbolic

_HOMES = {
    "check": "pybellman.api",
    "Verdict": "pybellman.checking.verdict",
    "InputError": "pybellman.errors",
    "Certificate": "pybellman.lean.certificate.certifying",
    "certify": "pybellman.lean.certificate.certifying",
    "evaluate_policy": "pybellman.mdp.algorithms",
    "greedy_policy": "pybellman.mdp.algorithms",
    "iterative_policy_evaluation": "pybellman.mdp.algorithms",
    "policy_evaluation_steps": "pybellman.mdp.algorithms",
    "policy_iteration": "pybellman.mdp.algorithms",
    "policy_iteration_steps": "pybellman.mdp.algorithms",
    "q_values": "pybellman.mdp.algorithms",
    "value_iteration": "pybellman.mdp.algorithms",
    "value_iteration_steps": "pybellman.mdp.algorithms",
    "MDP": "pybellman.mdp.model",
    "EpsilonGreedy": "pybellman.mdp.qlearning",
    "PolynomialStep": "pybellman.mdp.qlearning",
    "Softmax": "pybellman.mdp.qlearning",
    "q_learning": "pybellman.mdp.qlearning",
    "q_learning_steps": "pybellman.mdp.qlearning",
    "q_update": "pybellman.mdp.qlearning",
    "load_model": "pybellman.mdp.readers",
    "from_gymnasium": "pybellman.mdp.readers.environments",
    "LoopError": "pybellman.mdp.solution",
    "Solution": "pybellman.mdp.solution",
    "ToleranceError": "pybellman.mdp.solution",
    "solve": "pybellman.mdp.solving",
    "solve_symbolic": "pybellman.mdp.symbolic",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'pybellman' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_HOMES]
