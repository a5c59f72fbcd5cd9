"""Small true claims that between them need each move and rule of a replayed proof."""


def both_ways(V: Value, W: Value):
    assert (V <= W) == (max(V[s] - W[s] for s in S) <= 0) and implies(V == W, norm(V - W) == 0)


def at_every_step(V: Value, W: Value):
    assume(V <= W)
    assert all(B(V, n=k) <= B(W, n=k) for k in N)


def step_before(V: Value, n: Nat):
    assume(n > 0)
    assert B(V, n=n) == B(B(V, n=n - 1))


def converges(V: Value, pi: Policy):
    assert limit(B(V, pi, n=k) for k in N) == value(pi)


def geometric_sum(n: Nat):
    assert (1 - gamma) * sum(gamma**k for k in range(n)) == 1 - gamma**n


def series_of_tables(V: Value, n: Nat):
    assume(V >= 0)
    assert sum(gamma**k * V for k in range(n)) >= 0


def powers_shrink(m: Nat, n: Nat):
    assume(m < n)
    assert 0 < gamma**n <= gamma**m <= 1


def powers_grow(x: Real, y: Real, n: Nat):
    assume(1 <= x <= y)
    assert 1 <= x**n <= y**n


def whole_numbers(m: Nat, n: Nat):
    assume(m < n)
    assert m + 1 <= n


def strict_average(V: Value, W: Value, mu: Dist):
    assume(V < W)
    assert sum(mu[s] * V[s] for s in S) < sum(mu[s] * W[s] for s in S)


def one_term(V: Value):
    assert norm(V) <= sum(abs(V[s]) for s in S) and len(S) >= 1 and T <= 1


def mean_square(V: Value, mu: Dist):
    assert sum(mu[s] * V[s] for s in S) ** 2 <= sum(mu[s] * V[s] ** 2 for s in S) <= norm(V) ** 2


def square_of_difference(V: Value, W: Value, mu: Dist):
    assert sum(mu[s] * (V[s] - W[s]) ** 2 for s in S) <= norm(V - W) ** 2


def greedy_backup(V: Value, pi: Policy):
    assume(greedy(pi, V))
    assert B(V, pi) == B(V)


def same_action(Q: QValue, d: DetPolicy, s: State, a: Action):
    assume(d[s] == a)
    assert Q[s, d[s]] == Q[s, a]


def between(V: Value, W: Value):
    assume(all(0 <= V[s] and V[s] <= W[s] for s in S))
    assert all(0 <= W[s] and V[s] <= 2 * W[s] for s in S)


def cases_of_a_choice(V: Value, x: Real, s: State):
    assert (x * V[s] if x >= 0 else -x * V[s]) == abs(x) * V[s]


def quotient(V: Value):
    assume(V > 0)
    assert V / V == 1


def visits(pi: Policy, s: State):
    assert occupancy(pi, s) >= 0 and sum(occupancy(pi, s)[t] for t in S) == 1


def smaller_discount(pi: Policy):
    M = mdp(gamma=gamma / 2)
    assert M.qvalue(pi) == M.q(M.value(pi)) and M.B(M.Vstar) == M.Vstar


def names_stay_names(M: Value, fun: Value, x1: Real, f1: State, denial: Real, Rules: Real):
    assume(M <= fun + x1 + denial + Rules)
    assert B(M)[f1] <= B(fun)[f1] + gamma * (x1 + denial + Rules)


def in_the_limit(V: Value, x: Real, c: Real):
    assume(all(implies(k >= 2, norm(V) <= x + gamma**k * c) for k in N))
    assert norm(V) <= x


def limit_of_iterates(V: Value, W: Value):
    assume(limit(B(V, n=k) for k in N) == Vstar)
    assume(all(B(V, n=k) <= W for k in N))
    assert Vstar <= W


def continuous(Q: QValue, mu: Dist, x: Real):
    assume(0 <= x < 1)
    assert limit(max(abs(sum(mu[s] * (Q[s, a] + x**k) for s in S)) for a in A) for k in N) == max(
        abs(sum(mu[s] * Q[s, a] for s in S)) for a in A
    ) and limit(Q + x**k for k in N) == Q


def only_one_limit(V: Value, W: Value):
    assume(limit(V + gamma**k for k in N) == W)
    assert V == W


def squeezed(V: Value, c: Real):
    assume(all(norm(iterate(lambda X: X * X, V, n=k)) <= c * gamma**k for k in N))
    assert limit(iterate(lambda X: X * X, V, n=k) for k in N) == 0


def after_twenty_steps(V: Value, W: Value):
    assume(V <= W)
    assert B(V, n=20) <= B(W, n=20)
