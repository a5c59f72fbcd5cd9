"""Search for counterexamples: floating point proposes, and exact arithmetic decides.

- `graph` lowers a term to array operations, and `batch` runs them on many MDPs at once, in either
  `arithmetic`. `exact.evaluate` is the same evaluator on one exact instance.
- `confirm` is the only place that can call an instance a counterexample.
- `sampling` draws biased models, `repair` moves them into a claim's hypotheses, and `shrink`
  makes a counterexample small.
- `crosscheck` is the Hypothesis check of `pybellman verify`.
"""
