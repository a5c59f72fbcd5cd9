"""False claims that plain random testing tends to miss, grouped by what a counterexample needs."""


# Many states or actions


def l1_times_seven(V: Value, W: Value):
    assert sum(abs(B(V)[s] - B(W)[s]) for s in S) <= 7 * gamma * sum(abs(V[s] - W[s]) for s in S)


def l2_times_eleven(V: Value, W: Value, pi: Policy):
    assert sum((B(V, pi)[s] - B(W, pi)[s]) ** 2 for s in S) <= 11 * sum((V[s] - W[s]) ** 2 for s in S)


def some_state_is_visited_often(pi: Policy, s: State):
    assert norm(occupancy(pi, s)) >= 1 / 9


def four_improvements_suffice(p0: DetPolicy, p1: DetPolicy, p2: DetPolicy, p3: DetPolicy, p4: DetPolicy):
    assume(greedy(p1, value(p0)))
    assume(greedy(p2, value(p1)))
    assume(greedy(p3, value(p2)))
    assume(greedy(p4, value(p3)))
    assert value(p4) == Vstar


def reward_is_seen_in_eight_sweeps(s: State):
    assume(R >= 0)
    zero = table(0 for t in S)
    assume(B(zero, n=8)[s] == 0)
    assert Vstar[s] == 0


def some_action_is_likely(pi: Policy, s: State):
    assert max(pi[s, a] for a in A) >= 1 / 10


def few_distinct_values(pi: DetPolicy):
    assume(all(implies(s != t, abs(Vstar[s] - Vstar[t]) >= 1) for s in S for t in S))
    assert span(Vstar) >= 6 or len(S) <= 5


def inflow_is_bounded(pi: Policy, t: State):
    assert sum(occupancy(pi, s)[t] for s in S) <= 10


def deterministic_mixes_fast(pi: DetPolicy, s: State, t: State):
    assume(all(T[u, a, v] == 0 or T[u, a, v] == 1 for u in S for a in A for v in S))
    assume(occupancy(pi, s)[t] > 0)
    assert occupancy(pi, s)[t] >= (1 - gamma) * gamma**6


def value_sum_bound():
    assume(all(sum(abs(R[s, a, t]) for s in S for t in S) <= 1 for a in A))
    assume(gamma <= 0.5)
    assert sum(Vstar[s] for s in S) <= 8


def softmax_like(Q: QValue, pi: Policy):
    assume(pi >= 0.05)
    assume(len(A) >= 7)
    assert B(Q, pi) >= B(Q) - 0.9 * gamma * span(Q)


# A discount near an end, or in a narrow window


def horizon_is_at_most_a_million():
    assert norm(Vstar) <= 1000000 * Rmax


def thousand_sweeps_suffice(V: Value):
    assert norm(B(V, n=1000) - Vstar) <= norm(V - Vstar) / 2


def greedy_after_fifty_sweeps(pi: DetPolicy):
    assume(greedy(pi, B(table(0 for s in S), n=50)))
    assert value(pi) == Vstar


def blackwell_at_99(pi: DetPolicy):
    assume(gamma > 0.999)
    assume(greedy(pi, Vstar))
    M = mdp(gamma=(1 + gamma) / 2)
    assert M.value(pi) == M.Vstar


def narrow_window():
    assert (gamma - 0.61803) * (gamma - 0.61804) >= 0


def discount_is_not_tiny(V: Value, W: Value):
    assert norm(B(V) - B(W)) <= 100000000 * gamma**2 * norm(V - W)


# Large n


def linear_rate(V: Value, n: Nat):
    assert n * norm(B(V, n=n) - Vstar) <= 100 * norm(V - Vstar)


def late_sweeps_are_faster(V: Value, n: Nat):
    assume(n >= 300)
    assert norm(B(V, n=n) - Vstar) <= gamma ** (n + 1) * norm(V - Vstar)


def powers_beat_squares(n: Nat):
    assume(gamma <= 0.99)
    assert n * n * gamma**n <= 5000


def partial_sums_stay_small(n: Nat):
    assert sum(gamma**k for k in range(n)) <= 500


def every_iterate_is_close(V: Value):
    assert all(k * norm(B(V, n=k) - Vstar) <= 20 * norm(V - Vstar) for k in N)


def policy_iterates_reach_the_optimum(V: Value, pi: Policy):
    assert limit(B(V, pi, n=k) for k in N) == Vstar


def bernoulli_wrong(n: Nat):
    assert (1 + (1 - gamma)) ** n * gamma**n >= 0.001 or gamma < 0.99


# A tiny perturbation


def nearly_optimal_values_give_optimal_policies(V: Value, pi: DetPolicy):
    assume(norm(V - Vstar) <= 1e-9)
    assume(greedy(pi, V))
    assert value(pi) == Vstar


def the_same_with_large_rewards(V: Value, pi: DetPolicy):
    assume(Rmax >= 1)
    assume(norm(V - Vstar) <= 1e-7 * Rmax)
    assume(greedy(pi, V))
    assert value(pi) == Vstar


def close_kernels_share_policies(P: Kernel, pi: DetPolicy):
    assume(norm(T - P) <= 1e-6)
    assume(greedy(pi, Vstar))
    assert greedy(pi, mdp(T=P).Qstar)


def close_kernels_have_close_values(P: Kernel):
    assume(norm(T - P) <= 1e-4)
    assume(Rmax <= 1)
    assert norm(Vstar - mdp(T=P).Vstar) <= 1000


def tiny_residual_is_converged(V: Value):
    assume(0 < norm(B(V) - V) < 1e-12)
    assert norm(V - Vstar) < 1e-9


def gaps_are_not_tiny(s: State, a: Action):
    assume(Qstar[s, a] < Vstar[s])
    assert Vstar[s] - Qstar[s, a] >= 1e-10 * Rmax


# A tie


def greedy_policies_agree(V: Value, p: DetPolicy, r: DetPolicy):
    assume(greedy(p, V))
    assume(greedy(r, V))
    assert value(p) == value(r)


def ties_need_equal_rewards(s: State, a: Action, b: Action):
    assume(gamma > 0.9)
    assume(Qstar[s, a] == Qstar[s, b])
    assert sum(T[s, a, t] * R[s, a, t] for t in S) == sum(T[s, b, t] * R[s, b, t] for t in S)


def greedy_loss_strict(V: Value, pi: DetPolicy):
    assume(V != Vstar)
    assume(greedy(pi, V))
    assert norm(Vstar - value(pi)) < 2 * gamma * norm(V - Vstar) / (1 - gamma)


def never_exactly(V: Value, s: State):
    assume(gamma > 0.7)
    assert B(V, n=3)[s] != 17.31 + V[s]


def strict_improvement(pi: DetPolicy, better: DetPolicy):
    assume(greedy(better, value(pi)))
    assume(value(pi) != Vstar)
    assert value(better) > value(pi)


# An equality among the hypotheses


def backup_is_injective(V: Value, W: Value):
    assume(B(V) == B(W))
    assume(norm(V - W) == 3.7)
    assume(T > 0)
    assert V == W


def period_two_is_slow(V: Value):
    assume(B(V, n=2) == Vstar)
    assert B(V) == Vstar


def three_sweeps_or_never(V: Value):
    assume(B(V, n=5) == Vstar)
    assert B(V, n=4) == Vstar


def stationary_is_occupancy(mu: Dist, pi: Policy, s: State):
    assume(all(sum(mu[u] * pi[u, a] * T[u, a, t] for u in S for a in A) == mu[t] for t in S))
    assume(T > 0)
    assert occupancy(pi, s) == mu


def equal_values_equal_policies(p: Policy, r: Policy):
    assume(value(p) == value(r))
    assume(value(p) != Vstar)
    assume(span(value(p)) == 1)
    assert all(occupancy(p, s) == occupancy(r, s) for s in S)


def same_optimum_same_q(R2: Reward):
    assume(mdp(R=R2).Vstar == Vstar)
    assume(norm(Vstar) == 5)
    assert mdp(R=R2).Qstar == Qstar


def doubly_stochastic_contracts_strictly(V: Value, W: Value):
    assume(all(sum(T[s, a, t] for s in S) == 1 for a in A for t in S))
    assert sum(abs(B(V)[s] - B(W)[s]) for s in S) <= sum(abs(V[s] - W[s]) for s in S)


def symmetric_kernel(V: Value, pi: DetPolicy, s: State, t: State):
    assume(all(T[u, a, v] == T[v, a, u] for u in S for a in A for v in S))
    assume(T > 0)
    assert occupancy(pi, s)[t] == occupancy(pi, t)[s]


# A margin of 1e-12 or less


def greedy_loss_by_a_hair(V: Value, pi: DetPolicy):
    assume(greedy(pi, V))
    assert norm(Vstar - value(pi)) <= (2 - 1e-12) * gamma * norm(V - Vstar) / (1 - gamma)


def residual_loss_by_a_hair(V: Value, pi: DetPolicy):
    assume(greedy(pi, V))
    assert norm(Vstar - value(pi)) <= (2 - 1e-12) * gamma * norm(B(V) - V) / (1 - gamma)


def span_by_a_hair(V: Value, W: Value):
    assert span(B(V) - B(W)) <= (1 - 1e-20) * gamma * span(V - W)


def span_bound_by_a_hair(V: Value, pi: DetPolicy):
    assume(greedy(pi, V))
    assert norm(Vstar - value(pi)) <= (1 - 1e-12) * gamma * span(B(V) - V) / (1 - gamma)


def simulation_nearly_tight(P: Kernel, pi: Policy):
    distance = max(sum(abs(T[s, a, t] - P[s, a, t]) for t in S) for s in S for a in A)
    assert norm(value(pi) - mdp(T=P).value(pi)) <= 0.999 * distance * Rmax / (1 - gamma) ** 2


def shift_by_a_hair(V: Value, c: Real):
    assert B(V + c) == B(V) + (gamma + 1e-15) * c


def additive_hair(V: Value):
    assume(norm(V - Vstar) >= 1)
    assert norm(V - Vstar) <= norm(B(V) - V) / (1 - gamma) - 1e-12


def q_greedy_loss_by_a_hair(Q: QValue, pi: DetPolicy):
    assume(greedy(pi, Q))
    assert norm(Vstar - value(pi)) <= (2 - 1e-12) * norm(Q - Qstar) / (1 - gamma)


def eps_stop_wrong(V: Value, pi: DetPolicy, eps: Real):
    assume(eps > 0)
    assume(norm(B(V) - V) < eps * (1 - gamma) / (1.9 * gamma))
    assume(greedy(pi, B(V)))
    assert norm(Vstar - value(pi)) <= eps
