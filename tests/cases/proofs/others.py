"""Correct proofs that take other routes than the course's. Each must pass in strict mode."""


def max_difference__both_sides(f: ActionFn, g: ActionFn):
    d = max(abs(f[a] - g[a]) for a in A)
    for a in A:
        assert f[a] <= g[a] + abs(f[a] - g[a]) <= max(g) + d
        assert g[a] <= f[a] + abs(f[a] - g[a]) <= max(f) + d
    assert max(f) - max(g) <= d
    assert max(g) - max(f) <= d
    assert abs(max(f) - max(g)) <= d


def contraction__short(V: Value, W: Value):
    for s in S:
        assert (
            abs(B(V)[s] - B(W)[s])
            <= max(abs(q(V)[s, a] - q(W)[s, a]) for a in A)
            <= gamma * norm(V - W)
        )
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__blackwell(V: Value, W: Value):
    c = norm(V - W)
    assert V <= W + c
    assert B(V) <= B(W + c) == B(W) + gamma * c
    assert W <= V + c
    assert B(W) <= B(V + c) == B(V) + gamma * c
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__by_symmetry(V: Value, W: Value):
    for s in S:
        for a in A:
            assert (
                q(V)[s, a] - q(W)[s, a]
                == gamma * sum(T[s, a, t] * (V[t] - W[t]) for t in S)
                <= gamma * norm(V - W)
            )
            assert q(V)[s, a] <= B(W)[s] + gamma * norm(V - W)
        assert B(V)[s] <= B(W)[s] + gamma * norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def policy_contraction__by_lookaheads(V: Value, W: Value, pi: Policy):
    for s in S:
        for a in A:
            assert abs(q(V)[s, a] - q(W)[s, a]) <= gamma * norm(V - W)
        assert (
            abs(B(V, pi)[s] - B(W, pi)[s])
            <= sum(pi[s, a] * abs(q(V)[s, a] - q(W)[s, a]) for a in A)
            <= gamma * norm(V - W)
        )
    assert norm(B(V, pi) - B(W, pi)) <= gamma * norm(V - W)


def greedy_earns_optimum__by_citations(pi: Policy):
    assume(greedy(pi, Vstar))
    greedy_backup(Vstar, pi)
    optimality_equation()
    policy_value_unique(Vstar, pi)
    assert value(pi) == Vstar


def value_le_optimum__downwards(pi: Policy):
    assert B(Vstar, pi) <= B(Vstar) == Vstar
    for n in N:
        assert B(Vstar, pi, n=n) <= Vstar
    assert value(pi) <= Vstar


def value_le_optimum__largest_gap(pi: Policy):
    gap = max(value(pi) - Vstar)
    for s in S:
        assert (
            value(pi)[s] - Vstar[s]
            <= B(value(pi), pi)[s] - B(Vstar, pi)[s]
            == gamma * sum(pi[s, a] * T[s, a, t] * (value(pi)[t] - Vstar[t]) for a in A for t in S)
            <= gamma * gap
        )
    assert gap <= gamma * gap
    assert value(pi) <= Vstar


def order_is_kept(V: Value, W: Value, pi: Policy):
    assume(V <= W)
    assert B(V, pi) <= B(W, pi)


def iterates_stay_above(V: Value, pi: Policy, n: Nat):
    assume(V <= B(V, pi))
    if n > 0:
        iterates_stay_above(V, pi, n - 1)
        order_is_kept(V, B(V, pi, n=n - 1), pi)
        assert V <= B(V, pi) <= B(B(V, pi, n=n - 1), pi) == B(V, pi, n=n)
    assert V <= B(V, pi, n=n)


def greedy_improves__with_helpers(pi: Policy, new: Policy):
    assume(greedy(new, value(pi)))
    assert value(pi) <= B(value(pi)) == B(value(pi), new)
    for n in N:
        iterates_stay_above(value(pi), new, n)
    policy_evaluation_converges(value(pi), new)
    assert value(pi) <= value(new)


def geometric_rate__by_induction(V: Value, n: Nat):
    if n > 0:
        geometric_rate__by_induction(V, n - 1)
        contraction(B(V, n=n - 1), Vstar)
        assert (
            norm(B(V, n=n) - Vstar)
            == norm(B(B(V, n=n - 1)) - B(Vstar))
            <= gamma * norm(B(V, n=n - 1) - Vstar)
            <= gamma * gamma ** (n - 1) * norm(V - Vstar)
        )
    assert norm(B(V, n=n) - Vstar) <= gamma**n * norm(V - Vstar)


def geometric_rate__with_a_base_case(V: Value, n: Nat):
    if n == 0:
        assert norm(B(V, n=n) - Vstar) == norm(V - Vstar) == gamma**n * norm(V - Vstar)
    else:
        geometric_rate__with_a_base_case(V, n - 1)
        assert (
            norm(B(V, n=n) - Vstar)
            <= gamma * norm(B(V, n=n - 1) - Vstar)
            <= gamma**n * norm(V - Vstar)
        )
    assert norm(B(V, n=n) - Vstar) <= gamma**n * norm(V - Vstar)


def a_priori__by_the_triangle(V: Value, n: Nat):
    assert (
        norm(V - Vstar)
        <= norm(V - B(V)) + norm(B(V) - Vstar)
        <= norm(V - B(V)) + gamma * norm(V - Vstar)
    )
    assert norm(V - Vstar) <= norm(B(V) - V) / (1 - gamma)
    assert norm(B(V, n=n) - Vstar) <= gamma**n / (1 - gamma) * norm(B(V) - V)


def a_posteriori__by_the_triangle(V: Value, n: Nat):
    assume(n >= 1)
    now, before = B(V, n=n), B(V, n=n - 1)
    assert (
        norm(now - Vstar)
        <= gamma * norm(before - Vstar)
        <= gamma * (norm(before - now) + norm(now - Vstar))
    )
    assert norm(now - Vstar) <= gamma / (1 - gamma) * norm(now - before)


def upfront__through_the_optimum(n: Nat):
    zero = table(0 for s in S)
    assert norm(Vstar) == norm(B(Vstar)) <= Rmax + gamma * norm(Vstar)
    assert norm(Vstar) <= Rmax / (1 - gamma)
    geometric_rate(zero, n)
    assert norm(B(zero, n=n) - Vstar) <= gamma**n / (1 - gamma) * Rmax


def q_contraction__by_the_lemma(Q: QValue, U: QValue):
    for t in S:
        max_difference(Q[t], U[t])
        assert abs(max(Q[t]) - max(U[t])) <= norm(Q - U)
    for s in S:
        for a in A:
            assert (
                abs(B(Q)[s, a] - B(U)[s, a])
                <= gamma * sum(T[s, a, t] * abs(max(Q[t]) - max(U[t])) for t in S)
                <= gamma * norm(Q - U)
            )
    assert norm(B(Q) - B(U)) <= gamma * norm(Q - U)


def contraction__with_a_maximiser(V: Value, W: Value):
    for s in S:
        for a in A:
            if q(V)[s, a] == B(V)[s]:
                assert B(V)[s] - B(W)[s] <= q(V)[s, a] - q(W)[s, a] <= gamma * norm(V - W)
            if q(W)[s, a] == B(W)[s]:
                assert B(W)[s] - B(V)[s] <= q(W)[s, a] - q(V)[s, a] <= gamma * norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def policy_contraction__blackwell(V: Value, W: Value, pi: Policy):
    c = norm(V - W)
    assert W - c <= V <= W + c
    assert B(W, pi) - gamma * c == B(W - c, pi) <= B(V, pi) <= B(W + c, pi) == B(W, pi) + gamma * c
    assert norm(B(V, pi) - B(W, pi)) <= gamma * norm(V - W)


def greedy_backup__termwise(V: Value, pi: Policy):
    assume(greedy(pi, V))
    for s in S:
        for a in A:
            assert pi[s, a] * q(V)[s, a] == pi[s, a] * B(V)[s]
        assert B(V, pi)[s] == sum(pi[s, a] * B(V)[s] for a in A) == B(V)[s]
    assert B(V, pi) == B(V)


def a_posteriori_is_tighter__uncited(V: Value, n: Nat):
    assume(n >= 1)
    latest = norm(B(V, n=n) - B(V, n=n - 1))
    assert latest <= gamma ** (n - 1) * norm(B(V) - V)
    assert gamma / (1 - gamma) * latest <= gamma**n / (1 - gamma) * norm(B(V) - V)
