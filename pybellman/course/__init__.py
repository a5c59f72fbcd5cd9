"""The course: the catalogue of results in `proofs/`, and their verification.

- `catalogue` reads the pages.
- `verify` runs the three checkers on each result: Lean in `kernel`, the others in `crosschecks`.
- `experiments` are seeded simulations; `errata` negates the statements that the course refutes.
- `evidence` is what they say.
"""
