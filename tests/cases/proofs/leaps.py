"""Every line here is true, and no claim with `__` in its name is a proof. Strict mode refuses each."""


def contraction__restated(V: Value, W: Value):
    assert gamma * norm(V - W) - norm(B(V) - B(W)) >= 0
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__at_each_state(V: Value, W: Value):
    for s in S:
        assert abs(B(V)[s] - B(W)[s]) <= gamma * norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__padded(V: Value, W: Value):
    assert norm(V - W) >= 0
    assert 0 < gamma < 1
    for s in S:
        assert (
            abs(B(V)[s] - B(W)[s])
            == abs(max(q(V)[s, a] for a in A) - max(q(W)[s, a] for a in A))
            <= gamma * max(abs(V[t] - W[t]) for t in S) + 0
            == gamma * norm(V - W)
        )
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__factor_inside(V: Value, W: Value):
    assert norm(B(V) - B(W)) <= norm(gamma * (V - W)) == gamma * norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__each_side(V: Value, W: Value):
    assert B(V) - B(W) <= gamma * norm(V - W)
    assert B(W) - B(V) <= gamma * norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__in_cases(V: Value, W: Value):
    for s in S:
        if B(V)[s] >= B(W)[s]:
            assert B(V)[s] - B(W)[s] <= gamma * norm(V - W)
        else:
            assert B(W)[s] - B(V)[s] <= gamma * norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__after_a_truism(V: Value, W: Value):
    for t in S:
        assert abs(V[t] - W[t]) <= norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__after_an_aside(V: Value, W: Value):
    assert B(V + 1) == B(V) + gamma
    max_difference(table(0 for a in A), table(1 for a in A))
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__after_definitions(V: Value, W: Value):
    for s in S:
        assert B(V)[s] == max(q(V)[s, a] for a in A)
        assert B(W)[s] == max(q(W)[s, a] for a in A)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__citing_itself(V: Value, W: Value):
    contraction(V, W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def obvious(X: Value, Y: Value):
    assert norm(B(X) - B(Y)) <= gamma * norm(X - Y)


def contraction__through_a_helper(V: Value, W: Value):
    obvious(V, W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def max_difference__each_side(f: ActionFn, g: ActionFn):
    d = max(abs(f[a] - g[a]) for a in A)
    assert max(f) - max(g) <= d
    assert max(g) - max(f) <= d
    assert abs(max(f) - max(g)) <= d


def policy_contraction__unfolded(V: Value, W: Value, pi: Policy):
    for s in S:
        assert (
            abs(B(V, pi)[s] - B(W, pi)[s])
            == abs(sum(pi[s, a] * (q(V)[s, a] - q(W)[s, a]) for a in A))
            <= gamma * norm(V - W)
        )
    assert norm(B(V, pi) - B(W, pi)) <= gamma * norm(V - W)


def greedy_backup__at_each_state(V: Value, pi: Policy):
    assume(greedy(pi, V))
    for s in S:
        assert B(V, pi)[s] == B(V, pi)[s] + 0 == B(V)[s]
    assert B(V, pi) == B(V)


def greedy_earns_optimum__each_side(pi: Policy):
    assume(greedy(pi, Vstar))
    assert value(pi) <= Vstar
    assert value(pi) >= Vstar
    assert value(pi) == Vstar


def value_le_optimum__without_iterating(pi: Policy):
    assert value(pi) == B(value(pi), pi)
    assert value(pi) <= Vstar


def value_le_optimum__citing_a_later_result(pi: Policy):
    geometric_rate(value(pi), 1)
    assert value(pi) <= Vstar


def greedy_improves__first_step_only(pi: Policy, new: Policy):
    assume(greedy(new, value(pi)))
    assert B(value(pi), new) == B(value(pi))
    assert value(pi) <= value(new)


def geometric_rate__hypothesis_only(V: Value, n: Nat):
    if n > 0:
        geometric_rate__hypothesis_only(V, n - 1)
    assert norm(B(V, n=n) - Vstar) <= gamma**n * norm(V - Vstar)


def geometric_rate__for_every_count(V: Value, n: Nat):
    for k in N:
        assert norm(B(V, n=k) - Vstar) <= gamma**k * norm(V - Vstar)
    assert norm(B(V, n=n) - Vstar) <= gamma**n * norm(V - Vstar)


def a_posteriori__multiplied_out(V: Value, n: Nat):
    assume(n >= 1)
    now, before = B(V, n=n), B(V, n=n - 1)
    assert (1 - gamma) * norm(now - Vstar) <= gamma * norm(now - before)
    assert norm(now - Vstar) <= gamma / (1 - gamma) * norm(now - before)


def q_contraction__at_each_pair(Q: QValue, U: QValue):
    for s in S:
        for a in A:
            assert abs(B(Q)[s, a] - B(U)[s, a]) <= gamma * norm(Q - U)
    assert norm(B(Q) - B(U)) <= gamma * norm(Q - U)


def contraction__two_idle_truths(V: Value, W: Value):
    for s in S:
        for a in A:
            assert q(V)[s, a] <= B(V)[s]
            assert sum(T[s, a, t] for t in S) == 1
        assert abs(V[s] - W[s]) <= norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__shifted(V: Value, W: Value):
    assert norm(B(V + 1) - B(W + 1)) <= gamma * norm(V - W)
    assert B(V + 1) - B(W + 1) == B(V) - B(W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__by_contradiction(V: Value, W: Value):
    if norm(B(V) - B(W)) > gamma * norm(V - W):
        assert 0 == 1
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)


def contraction__unfolded_after_a_truism(V: Value, W: Value):
    for t in S:
        assert abs(V[t] - W[t]) <= norm(V - W)
    for s in S:
        assert abs(max(q(V)[s]) - max(q(W)[s])) <= gamma * norm(V - W)
    assert norm(B(V) - B(W)) <= gamma * norm(V - W)
