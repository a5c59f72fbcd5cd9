"""The arguments of the sheet's solutions, as claims. Each must pass in strict mode.

A claim is named after the course's result, then `__` and a label. It may use the results before.
"""


def max_difference__sheet(f: ActionFn, g: ActionFn):
    F, G = max(f[a] for a in A), max(g[a] for a in A)
    if F >= G:
        for b in A:
            if f[b] == F:
                assert (
                    abs(F - G)
                    == F - G
                    == f[b] - G
                    <= f[b] - g[b]
                    == abs(f[b] - g[b])
                    <= max(abs(f[a] - g[a]) for a in A)
                )
    assert abs(F - G) <= max(abs(f[a] - g[a]) for a in A)


def contraction__sheet(V: Value, W: Value):
    for s in S:
        f = table(sum(T[s, a, t] * (R[s, a, t] + gamma * V[t]) for t in S) for a in A)
        g = table(sum(T[s, a, t] * (R[s, a, t] + gamma * W[t]) for t in S) for a in A)
        assert B(V)[s] == max(f[a] for a in A)
        assert B(W)[s] == max(g[a] for a in A)
        max_difference(f, g)
        assert (
            abs(B(V)[s] - B(W)[s])
            <= max(abs(f[a] - g[a]) for a in A)
            == max(abs(sum(T[s, a, t] * gamma * (V[t] - W[t]) for t in S)) for a in A)
            <= gamma * max(sum(T[s, a, t] * abs(V[t] - W[t]) for t in S) for a in A)
            <= gamma * max(sum(T[s, a, t] * norm(V - W) for t in S) for a in A)
            <= gamma * norm(V - W)
        )
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def optimal_value_unique__sheet(V: Value):
    assume(B(V) == V)
    assert norm(V - Vstar) == norm(B(V) - B(Vstar)) <= gamma * norm(V - Vstar)
    assert V == Vstar


def value_iteration_converges__sheet(V: Value):
    for n in N:
        contraction(B(V, n=n), Vstar)
    assert limit(B(V, n=n) for n in N) == Vstar


def policy_contraction__sheet(V: Value, W: Value, pi: Policy):
    for s in S:
        assert (
            abs(B(V, pi)[s] - B(W, pi)[s])
            == abs(sum(pi[s, a] * sum(T[s, a, t] * gamma * (V[t] - W[t]) for t in S) for a in A))
            <= gamma * sum(pi[s, a] * sum(T[s, a, t] * abs(V[t] - W[t]) for t in S) for a in A)
            <= gamma * sum(pi[s, a] * sum(T[s, a, t] * norm(V - W) for t in S) for a in A)
            <= gamma * norm(V - W)
        )
    assert norm(B(V, pi) - B(W, pi)) <= gamma * norm(V - W)


def greedy_backup__sheet(V: Value, pi: DetPolicy):
    assume(greedy(pi, V))
    for s in S:
        assert (
            B(V, pi)[s]
            == sum(T[s, pi[s], t] * (R[s, pi[s], t] + gamma * V[t]) for t in S)
            == max(sum(T[s, a, t] * (R[s, a, t] + gamma * V[t]) for t in S) for a in A)
            == B(V)[s]
        )
    assert B(V, pi) == B(V)


def greedy_earns_optimum__sheet(pi: Policy):
    assume(greedy(pi, Vstar))
    assert B(Vstar, pi) == B(Vstar) == Vstar
    assert value(pi) == Vstar


def value_le_optimum__sheet(pi: Policy):
    assert B(value(pi)) >= B(value(pi), pi) == value(pi)
    for n in N:
        assert value(pi) <= B(value(pi), n=n)
    assert limit(B(value(pi), n=n) for n in N) == Vstar
    assert value(pi) <= Vstar


def greedy_is_optimal__sheet(best: Policy, pi: Policy):
    assume(greedy(best, Vstar))
    assert B(value(pi)) >= B(value(pi), pi) == value(pi)
    for n in N:
        assert B(value(pi), n=n) <= B(value(pi), n=n + 1)
        assert value(pi) <= B(value(pi), n=n)
    assert value(pi) <= Vstar == value(best)
    assert value(best) >= value(pi)


def sweep_raises_value__sheet(pi: Policy):
    V = value(pi)
    for s in S:
        assert (
            B(V)[s]
            == max(sum(T[s, a, t] * (R[s, a, t] + gamma * V[t]) for t in S) for a in A)
            >= sum(pi[s, a] * sum(T[s, a, t] * (R[s, a, t] + gamma * V[t]) for t in S) for a in A)
            == V[s]
        )
    assert B(V) >= V


def greedy_improves__sheet(pi: Policy, new: Policy):
    assume(greedy(new, value(pi)))
    assert B(value(pi), new) == B(value(pi)) >= value(pi)
    for n in N:
        assert value(pi) <= B(value(pi), new, n=n)
    assert value(new) >= value(pi)


def stalled_is_optimal__sheet(pi: Policy, new: Policy):
    assume(greedy(new, value(pi)))
    assume(value(new) == value(pi))
    assert B(value(pi)) == B(value(pi), new) == B(value(new), new) == value(new) == value(pi)
    assert value(pi) == Vstar


def geometric_rate__sheet(V: Value, n: Nat):
    if n > 0:
        assert (
            norm(B(V, n=n) - Vstar)
            == norm(B(B(V, n=n - 1)) - B(Vstar))
            <= gamma * norm(B(V, n=n - 1) - Vstar)
        )
    assert norm(B(V, n=n) - Vstar) <= gamma**n * norm(V - Vstar)


def a_priori__sheet(V: Value, n: Nat):
    first = norm(B(V) - V)
    for k in N:
        assert norm(B(V, n=k + 2) - B(V, n=k + 1)) <= gamma * norm(B(V, n=k + 1) - B(V, n=k))
        assert norm(B(V, n=k + 1) - B(V, n=k)) <= gamma**k * first
    for m in N:
        assert (
            norm(B(V, n=n + m) - B(V, n=n))
            <= sum(norm(B(V, n=n + j + 1) - B(V, n=n + j)) for j in range(m))
            <= sum(gamma ** (n + j) * first for j in range(m))
            == gamma**n * (1 - gamma**m) / (1 - gamma) * first
        )
    assert norm(B(V, n=n) - Vstar) <= gamma**n / (1 - gamma) * first


def a_posteriori__sheet(V: Value, n: Nat):
    assume(n >= 1)
    last = norm(B(V, n=n) - B(V, n=n - 1))
    assert norm(B(V, n=n + 1) - B(V, n=n)) <= gamma * last
    for j in N:
        assert norm(B(V, n=n + j + 1) - B(V, n=n + j)) <= gamma ** (j + 1) * last
    for m in N:
        assert norm(B(V, n=n + m) - B(V, n=n)) <= gamma * (1 - gamma**m) / (1 - gamma) * last
    assert norm(B(V, n=n) - Vstar) <= gamma / (1 - gamma) * last


def a_posteriori_is_tighter__sheet(V: Value, n: Nat):
    assume(n >= 1)
    latest = norm(B(V, n=n) - B(V, n=n - 1))
    if n >= 2:
        assert latest <= gamma * norm(B(V, n=n - 1) - B(V, n=n - 2))
    assert latest <= gamma ** (n - 1) * norm(B(V) - V)
    assert gamma / (1 - gamma) * latest <= gamma**n / (1 - gamma) * norm(B(V) - V)


def upfront__sheet(n: Nat):
    zero = table(0 for s in S)
    for s in S:
        assert B(zero)[s] == max(sum(T[s, a, t] * R[s, a, t] for t in S) for a in A)
        assert abs(B(zero)[s]) <= Rmax
    assert norm(B(zero) - zero) == norm(B(zero)) <= Rmax
    assert (
        norm(B(zero, n=n) - Vstar)
        <= gamma**n / (1 - gamma) * norm(B(zero) - zero)
        <= gamma**n / (1 - gamma) * Rmax
    )
    assert norm(B(zero, n=n) - Vstar) <= gamma**n / (1 - gamma) * Rmax


def upfront_is_tight__sheet(c: Real, n: Nat):
    assume(R == c)
    zero = table(0 for s in S)
    assert B(zero, n=n) == c * (1 - gamma**n) / (1 - gamma)
    steady = table(c / (1 - gamma) for s in S)
    assert B(steady) == steady
    assert Vstar == steady
    assert Rmax == abs(c)
    assert norm(B(zero, n=n) - Vstar) == gamma**n / (1 - gamma) * Rmax


def q_contraction__sheet(Q: QValue, U: QValue):
    for s in S:
        for a in A:
            assert (
                abs(B(Q)[s, a] - B(U)[s, a])
                == abs(sum(T[s, a, t] * gamma * (max(Q[t]) - max(U[t])) for t in S))
                <= sum(T[s, a, t] * gamma * max(abs(Q[t, b] - U[t, b]) for b in A) for t in S)
                <= sum(T[s, a, t] * gamma * norm(Q - U) for t in S)
                <= gamma * norm(Q - U)
            )
    assert norm(B(Q) - B(U)) <= gamma * norm(Q - U)


def optimal_q_from_value__sheet(best: Policy):
    assume(greedy(best, Vstar))
    assert qvalue(best) == q(value(best))
    assert value(best) == Vstar
    assert qvalue(best) == q(Vstar)


def optimal_value_from_q__sheet(best: DetPolicy, s: State):
    assume(greedy(best, Vstar))
    Q = qvalue(best)
    assert Q == q(Vstar)
    assert Vstar[s] == value(best)[s] == Q[s, best[s]] == max(Q[s, a] for a in A)
    assert Vstar[s] == max(Q[s, a] for a in A)


def optimal_q_unique__sheet(Q: QValue):
    for s in S:
        for a in A:
            assert (
                Qstar[s, a]
                == sum(T[s, a, t] * (R[s, a, t] + gamma * max(Qstar[t])) for t in S)
                == B(Qstar)[s, a]
            )
    q_contraction(Q, Qstar)
    assert (B(Q) == Q) == (Q == Qstar)


def noise_has_mean_zero__sheet(Q: QValue, s: State, a: Action):
    target = table(R[s, a, t] + gamma * max(Q[t, b] for b in A) for t in S)
    noise = table(R[s, a, t] + gamma * max(Q[t, b] for b in A) - B(Q)[s, a] for t in S)
    assert (
        sum(T[s, a, t] * noise[t] for t in S)
        == sum(T[s, a, t] * target[t] for t in S) - B(Q)[s, a]
        == B(Q)[s, a] - B(Q)[s, a]
        == 0
    )
    assert sum(T[s, a, t] * noise[t] for t in S) == 0


def noise_is_bounded__sheet(Q: QValue, s: State, a: Action, t: State):
    noise = R[s, a, t] + gamma * max(Q[t, b] for b in A) - B(Q)[s, a]
    for u in S:
        assert abs(R[s, a, u]) <= Rmax
        assert abs(max(Q[u, b] for b in A)) <= norm(Q)
        assert abs(R[s, a, u] + gamma * max(Q[u, b] for b in A)) <= Rmax + gamma * norm(Q)
    assert abs(B(Q)[s, a]) <= Rmax + gamma * norm(Q)
    assert abs(noise) <= 2 * (Rmax + gamma * norm(Q))


def noise_variance__sheet(Q: QValue, s: State, a: Action):
    noise = table(R[s, a, t] + gamma * max(Q[t, b] for b in A) - B(Q)[s, a] for t in S)
    C = 8 * max(Rmax**2, gamma**2)
    bound = Rmax + gamma * norm(Q)
    for t in S:
        assert abs(noise[t]) <= 2 * bound
        assert noise[t] ** 2 <= 4 * bound**2
    assert (
        sum(T[s, a, t] * noise[t] ** 2 for t in S)
        <= sum(T[s, a, t] * 4 * bound**2 for t in S)
        == 4 * bound**2
        <= 8 * (Rmax**2 + gamma**2 * norm(Q) ** 2)
        <= C * (1 + norm(Q) ** 2)
    )
    assert sum(T[s, a, t] * noise[t] ** 2 for t in S) <= C * (1 + norm(Q) ** 2)
