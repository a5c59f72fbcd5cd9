"""Each is undefined only on a set of models that sampling would never hit."""


def undefined_gap(V: Value, s: State):
    assume(gamma > 0.6)
    assert (B(V)[s] - 3.14 * V[s] - 2.7) ** 2 / (B(V)[s] - 3.14 * V[s] - 2.7) ** 2 >= 0


def undefined_gamma():
    assert (7 * gamma - 3) ** 2 / (7 * gamma - 3) ** 2 >= 0


def undefined_model(c: Real):
    assume(0 < c < 1.0001)
    assert norm(mdp(gamma=c * gamma).Vstar) >= 0


def undefined_nat(n: Nat, m: Nat):
    assume(n + 40 >= m)
    assume(n >= 100)
    assert gamma ** (n - m) <= 1


def undefined_far(n: Nat):
    assert abs(1 / (n * 1.0 - 137)) <= 1


def undefined_hypothesis(x: Real):
    assume(1 / x > 0)
    assert x > 0


def undefined_hypothesis_off_the_grid(x: Real, V: Value):
    assume(V > 0)
    assume(norm(V) / (7 * x - 3.3) > 0)
    assert x > 0


def undefined_ratio_assumed(V: Value, W: Value):
    assume(norm(B(V) - B(W)) / norm(V - W) >= 0.5)
    assert gamma >= 0.5
