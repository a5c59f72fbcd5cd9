"""Finite Markov decision processes, and their solvers. This file imports nothing.

- Models: `model`, made by `building` and `readers` from `numbers` and `transitions`; `examples`.
- For users: `solving.solve`, the course's `algorithms`, `qlearning` and `symbolic`.
- Shared by the solvers: the Bellman operators in `system`, `evaluation` and `policies`.
- The guarantee: `bounds`, sharpened by `advantages`, for γ < 1; `episodic`, on `loops` and
  `graphs`, for γ = 1.
- Speed, none of which is trusted: `discounted` chooses among NumPy, `dense` and `fast`, whose
  kernels are `sweeps` and `krylov`. `compiled` decides when numba is worth loading.
- Exact arithmetic: `elimination` and `roots`.
"""
