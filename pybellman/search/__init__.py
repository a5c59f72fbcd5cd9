"""Search for counterexamples: floating point proposes, and exact arithmetic decides.

- `graph`, `batch`, `arithmetic`, `limits`: one evaluator, for many MDPs at once in floats or for
  one in rationals. `exact.evaluate` is the simple way in.
- `confirm`: the only place that can call an instance a counterexample. It trusts only the above.
- `sampling`: biased models. `repair`, `moves`, `constraints`: moving them into the hypotheses.
- `climbing`, `suspects`, `hunts`: ways to look. `engine.Search` shares time among them, by the
  repeatable clock in `effort`.
- `shrink`, `edits`: making a counterexample small.
- `crosscheck`, `drawing`: the Hypothesis check of `pybellman verify`.
"""
