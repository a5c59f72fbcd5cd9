"""Certificates: an answer's bounds, confirmed by the checker in `lean/Bellman/Certificate`.

`rationals` and `encoding` write down the model and the answer, and are trusted to do so. `evidence`
finds the proof, and is not trusted. `checker` runs the checker, and `certifying` has `certify`.
"""
