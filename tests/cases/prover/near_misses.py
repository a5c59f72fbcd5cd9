"""False claims, each of which a slightly wrong rule or normal form would prove."""


def weight_of_unknown_sign(V: Value, W: Value, w: Value):
    assume(V <= W)
    assert sum(w[s] * V[s] for s in S) <= sum(w[s] * W[s] for s in S)


def strict_with_no_weight(V: Value, W: Value, w: Value):
    assume(V < W)
    assert sum(abs(w[s]) * V[s] for s in S) < sum(abs(w[s]) * W[s] for s in S)


def odd_power_as_weight(V: Value, w: Value):
    assume(V >= 0)
    assert sum(w[s] ** 3 * V[s] for s in S) >= 0


def kernel_summed_over_sources(a: Action, t: State):
    assert sum(T[s, a, t] for s in S) == 1


def kernel_summed_on_its_diagonal(a: Action):
    assert sum(T[s, a, s] for s in S) == 1


def distribution_squared(mu: Dist):
    assert sum(mu[s] * mu[s] for s in S) == 1


def square_of_a_sum(V: Value):
    assert sum(V[s] for s in S) ** 2 == sum(V[s] ** 2 for s in S)


def transposed(X: Matrix, V: Value):
    assert sum(X[s, t] * V[s] for s in S for t in S) == sum(X[s, t] * V[t] for s in S for t in S)


def constant_sum():
    assert sum(1 for s in S) == 1


def as_many_states_as_actions():
    assert len(S) == len(A)


def policy_is_injective(d: DetPolicy, a: Action):
    assert sum(d[s, a] for s in S) <= 1


def indicator_of_a_dependent_point(d: DetPolicy, e: DetPolicy):
    assert sum(1 if d[s] == e[s] else 0 for s in S) == 1


def one_witness_for_all_rows(Q: QValue):
    assert min(max(Q[s, a] for a in A) for s in S) <= max(min(Q[s, a] for s in S) for a in A)


def quantifiers_swapped(Q: QValue):
    assume(all(any(Q[s, a] > 0 for a in A) for s in S))
    assert any(all(Q[s, a] > 0 for s in S) for a in A)


def max_is_linear(f: ActionFn, c: Real):
    assert max(c * f[a] for a in A) == c * max(f[a] for a in A)


def support_ignored(V: Value, mu: Dist):
    assume(V >= 0)
    assume(sum(mu[s] * V[s] for s in S) == 0)
    assert V == 0


def guard_of_another_weight(pi: Policy, other: Policy, V: Value):
    assume(greedy(pi, V))
    assert B(V, other) == B(V)


def different_tables_differ_everywhere(V: Value, W: Value, s: State):
    assume(V != W)
    assert V[s] != W[s]


def true_at_most_discounts():
    assert gamma != 1 / 3


def true_at_most_scalars(c: Real, x: Real):
    assume(c * x == 0)
    assert x == 0


def power_of_a_negative(c: Real, n: Nat):
    assert c**n >= 0


def power_is_below_one(n: Nat):
    assert gamma**n < 1


def no_base_case(V: Value, n: Nat):
    assert norm(B(V, n=n) - Vstar) <= gamma ** (n + 1) * norm(V - Vstar)


def hypothesis_dropped_in_induction(V: Value, n: Nat):
    assume(B(V, n=n) == Vstar)
    assert V == Vstar


def state_generalised_in_induction(V: Value, s: State, n: Nat):
    assume(V[s] >= Vstar[s])
    assert B(V, n=n)[s] >= Vstar[s]


def occupancies_from_two_starts(pi: Policy, s: State, t: State):
    assert occupancy(pi, s) == occupancy(pi, t)


def triangle_reversed(V: Value, a: Action):
    assert sum(T[s, a, t] * abs(V[t]) for s in S for t in S) <= sum(
        abs(sum(T[s, a, t] * V[t] for t in S)) for s in S
    )


def jensen_without_a_distribution(V: Value):
    assert sum(V[s] for s in S) ** 2 <= sum(V[s] ** 2 for s in S)
