"""Combines the checkers into verdicts on users' claims and their written proofs.

- `verdict` is the only place that gives a verdict.
- `decide` races the `engines` on one statement, as `jobs` in child processes.
"""
