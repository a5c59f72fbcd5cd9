"""The course: the catalogue of results in `proofs/`, and their verification.

- `catalogue` reads the pages.
- `verify` runs the three checkers on each result: Lean in `kernel`, the others in `crosschecks`.
- `evidence` is what they say.
"""
