"""Combines the checkers into verdicts on users' claims and their written proofs.

- `verdict` is the only place that gives a verdict; `kernel` has Lean confirm it.
- `decide` races the `engines` on one statement, as `jobs` in child processes.
- `outline` turns a written proof into obligations, and `written` decides them in order, from the
  facts that `contexts` offers. `run` does so for each claim of a file, with a `library` of results.
- `elementary` finds textbook proofs of single steps, with `instances` of results; `strict` says
  where a proof has a gap.
- `limit` and `sweeps` are the two rules that verdicts trust beyond z3's.
- `results` holds what comes back; `text`, `notebook` and `exhibit` show it; `model_file` and
  `emitting` save it.
"""
