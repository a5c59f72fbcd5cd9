"""The Lean checker.

- `toolchain`, `workspace` and `audit` install Lean, build the library and replay it.
- `names`, `render` and `statement` write a claim as a Lean theorem.
- `binding` has the library's theorems prove those statements.
- `agreement` tests that translation, by evaluating it and comparing with Python.
- `replay` turns verdicts into theorems: z3's proofs by `script`, counterexamples by `refutation`.
"""
