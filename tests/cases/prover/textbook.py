"""True claims, each of which the size-free encoding proves with no lemmas."""


def value_bound(pi: Policy):
    assert norm(value(pi)) <= Rmax / (1 - gamma)


def vstar_bound():
    assert norm(Vstar) <= Rmax / (1 - gamma)


def qstar_bound():
    assert norm(Qstar) <= Rmax / (1 - gamma)


def residual(V: Value):
    assert norm(V - Vstar) <= norm(B(V) - V) / (1 - gamma)


def residual_lower(V: Value):
    assert norm(B(V) - V) <= (1 + gamma) * norm(V - Vstar)


def q_residual(Q: QValue):
    assert norm(Q - Qstar) <= norm(B(Q) - Q) / (1 - gamma)


def q_fixed():
    assert B(Qstar) == Qstar


def q_unique(Q: QValue):
    assume(B(Q) == Q)
    assert Q == Qstar


def q_policy_fixed(pi: Policy):
    assert B(qvalue(pi), pi) == qvalue(pi)


def q_policy_contraction(Q: QValue, P: QValue, pi: Policy):
    assert norm(B(Q, pi) - B(P, pi)) <= gamma * norm(Q - P)


def q_greedy_loss(Q: QValue, pi: DetPolicy):
    assume(greedy(pi, Q))
    assert value(pi) >= Vstar - 2 * norm(Q - Qstar) / (1 - gamma)


def q_greedy_loss_stochastic(Q: QValue, pi: Policy):
    assume(greedy(pi, Q))
    assert norm(Vstar - value(pi)) <= 2 * norm(Q - Qstar) / (1 - gamma)


def span_lower(V: Value):
    assert B(V) + gamma / (1 - gamma) * min(B(V)[s] - V[s] for s in S) <= Vstar


def span_upper(V: Value):
    assert Vstar <= B(V) + gamma / (1 - gamma) * max(B(V)[s] - V[s] for s in S)


def span_loss(V: Value, pi: DetPolicy):
    assume(greedy(pi, V))
    assert Vstar - value(pi) <= gamma / (1 - gamma) * span(B(V) - V)


def a_priori(V: Value, n: Nat):
    assert norm(B(V, n=n) - Vstar) <= gamma**n / (1 - gamma) * norm(B(V) - V)


def a_posteriori_n(V: Value, n: Nat):
    assume(n >= 1)
    assert norm(B(V, n=n) - Vstar) <= gamma / (1 - gamma) * norm(B(V, n=n) - B(V, n=n - 1))


def tighter(V: Value, n: Nat):
    assume(n >= 1)
    assert gamma / (1 - gamma) * norm(B(V, n=n) - B(V, n=n - 1)) <= gamma**n / (1 - gamma) * norm(B(V) - V)


def from_zero(n: Nat):
    Z = table(0 for s in S)
    assert norm(B(Z, n=n) - Vstar) <= gamma**n / (1 - gamma) * Rmax


def equality_iff(pi: Policy):
    assert (B(value(pi)) == value(pi)) == (value(pi) == Vstar)


def backup_equal_greedy(pi: Policy, V: Value):
    assume(B(V, pi) == B(V))
    assert greedy(pi, V)


def optimal_is_greedy(pi: Policy):
    assume(value(pi) == Vstar)
    assert greedy(pi, Vstar)


def greedy_optimal(pi: Policy, other: Policy):
    assume(greedy(pi, Vstar))
    assert value(pi) >= value(other)


def pi_rate(pi: Policy, new: DetPolicy):
    assume(greedy(new, value(pi)))
    assert norm(Vstar - value(new)) <= gamma * norm(Vstar - value(pi))


def pi_beats_vi(pi: Policy, new: Policy):
    assume(greedy(new, value(pi)))
    assert value(new) >= B(value(pi))


def pi_stalls(pi: Policy, new: Policy):
    assume(greedy(new, value(pi)))
    assume(value(new) == value(pi))
    assert value(pi) == Vstar


def strict_improvement(pi: Policy, new: DetPolicy):
    assume(greedy(new, value(pi)))
    assume(value(pi) != Vstar)
    assert any(value(new)[s] > value(pi)[s] for s in S)


def advantage_zero(pi: Policy, s: State):
    assert sum(pi[s, a] * (qvalue(pi)[s, a] - value(pi)[s]) for a in A) == 0


def occupancy_sums(pi: Policy, s: State):
    assert sum(occupancy(pi, s)[t] for t in S) == 1


def occupancy_self(pi: Policy, s: State):
    assert occupancy(pi, s)[s] >= 1 - gamma


def occupancy_le_one(pi: Policy, s: State):
    assert occupancy(pi, s) <= 1


def occupancy_value(pi: Policy, s: State):
    assert value(pi)[s] == sum(occupancy(pi, s)[u] * pi[u, a] * T[u, a, t] * R[u, a, t] for u in S for a in A for t in S) / (1 - gamma)


def pdl_mu(pi: Policy, other: Policy, mu: Dist):
    d = table(sum(mu[s] * occupancy(other, s)[t] for s in S) for t in S)
    assert sum(mu[s] * (value(other)[s] - value(pi)[s]) for s in S) == sum(d[t] * other[t, a] * (qvalue(pi)[t, a] - value(pi)[t]) for t in S for a in A) / (1 - gamma)


def occupancy_average(pi: Policy, s: State, V: Value):
    assert sum(occupancy(pi, s)[t] * V[t] for t in S) <= norm(V)


def reward_perturbation(R2: Reward):
    assert norm(mdp(R=R2).Vstar - Vstar) <= norm(R2 - R) / (1 - gamma)


def reward_monotone(R2: Reward):
    assume(R2 >= R)
    assert mdp(R=R2).Vstar >= Vstar


def reward_scale(c: Real):
    assume(c > 0)
    assert mdp(R=c * R).Vstar == c * Vstar


def reward_shift(c: Real, pi: Policy):
    assert mdp(R=R + c).value(pi) == value(pi) + c / (1 - gamma)


def reward_linear(R2: Reward, pi: Policy):
    assert mdp(R=R + R2).value(pi) == value(pi) + mdp(R=R2).value(pi)


def reward_subadditive(R2: Reward):
    assert mdp(R=R + R2).Vstar <= Vstar + mdp(R=R2).Vstar


def model_error(P: Kernel):
    assert norm(Vstar - mdp(T=P).Vstar) <= norm(mdp(T=P).q(Vstar) - Qstar) / (1 - gamma)


def holder(mu: Dist, nu: Dist, V: Value):
    assert abs(sum((mu[s] - nu[s]) * V[s] for s in S)) <= sum(abs(mu[s] - nu[s]) for s in S) * norm(V)


def holder_span(mu: Dist, nu: Dist, V: Value):
    assert abs(sum((mu[s] - nu[s]) * V[s] for s in S)) <= sum(abs(mu[s] - nu[s]) for s in S) * span(V) / 2


def l1_nonexpansive(mu: Dist, nu: Dist, pi: DetPolicy):
    assert sum(abs(sum((mu[s] - nu[s]) * T[s, pi[s], t] for s in S)) for t in S) <= sum(abs(mu[s] - nu[s]) for s in S)


def jensen(mu: Dist, V: Value):
    assert sum(mu[s] * V[s] for s in S) ** 2 <= sum(mu[s] * V[s] ** 2 for s in S)


def noise_mean(Q: QValue, s: State, a: Action):
    assert sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t, b] for b in A) - B(Q)[s, a]) for t in S) == 0


def noise_bound(Q: QValue, s: State, a: Action, t: State):
    assert abs(R[s, a, t] + gamma * max(Q[t, b] for b in A) - B(Q)[s, a]) <= 2 * (Rmax + gamma * norm(Q))


def noise_variance(Q: QValue, s: State, a: Action):
    assert sum(T[s, a, t] * (R[s, a, t] + gamma * max(Q[t, b] for b in A) - B(Q)[s, a]) ** 2 for t in S) <= 8 * max(Rmax**2, gamma**2) * (1 + norm(Q) ** 2)


def damped(V: Value, alpha: Real):
    assume(0 <= alpha <= 1)
    assert norm((1 - alpha) * V + alpha * B(V) - Vstar) <= (1 - alpha * (1 - gamma)) * norm(V - Vstar)


def convex(V: Value, W: Value, c: Real):
    assume(0 <= c <= 1)
    assert B(c * V + (1 - c) * W) <= c * B(V) + (1 - c) * B(W)


def asynchronous(V: Value, u: State):
    W = table(B(V)[s] if s == u else V[s] for s in S)
    assert norm(W - Vstar) <= norm(V - Vstar)


def q_update_bounded(Q: QValue, s: State, a: Action, t: State, alpha: Real):
    assume(0 <= alpha <= 1)
    assume(norm(Q) <= Rmax / (1 - gamma))
    P = table(Q[u, b] + (alpha * (R[s, a, t] + gamma * max(Q[t, c] for c in A) - Q[s, a]) if u == s and b == a else 0) for u in S for b in A)
    assert norm(P) <= Rmax / (1 - gamma)


def increasing(V: Value, n: Nat):
    assume(V <= B(V))
    assert B(V, n=n) <= B(V, n=n + 1)


def below(V: Value, n: Nat):
    assume(V <= B(V))
    assert B(V, n=n) <= Vstar


def iterate_shift(V: Value, c: Real, n: Nat):
    assert B(V + c, n=n) == B(V, n=n) + gamma**n * c


def two_step(V: Value, W: Value):
    assert norm(B(V, n=2) - B(W, n=2)) <= gamma**2 * norm(V - W)


def three_step(V: Value, W: Value, pi: Policy):
    assert norm(B(B(B(V), pi)) - B(B(B(W), pi))) <= gamma**3 * norm(V - W)


def mpi(V: Value, pi: DetPolicy, n: Nat):
    assume(V <= B(V))
    assume(greedy(pi, V))
    assert B(V) <= B(V, pi, n=n + 1) <= Vstar


def converges(V: Value):
    assert limit(B(V, n=k) for k in N) == Vstar


def converges_norm(V: Value, pi: Policy):
    assert limit(norm(B(V, pi, n=k) - value(pi)) for k in N) == 0


def q_converges(Q: QValue):
    assert limit(B(Q, n=k) for k in N) == Qstar


def geometric(n: Nat):
    assert sum(gamma**k for k in range(n)) == (1 - gamma**n) / (1 - gamma)


def lp(V: Value, mu: Dist):
    assume(all(V[s] >= q(V)[s, a] for s in S for a in A))
    assert sum(mu[s] * Vstar[s] for s in S) <= sum(mu[s] * V[s] for s in S)


def eps_greedy(pi: Policy, eps: Real):
    assume(all(sum(pi[s, a] * Qstar[s, a] for a in A) >= Vstar[s] - eps for s in S))
    assert value(pi) >= Vstar - eps / (1 - gamma)


def action_gap(Q: QValue, pi: DetPolicy, s: State):
    assume(greedy(pi, Q))
    assert Vstar[s] - Qstar[s, pi[s]] <= 2 * norm(Q - Qstar)


def mixture_improves(pi: Policy, new: DetPolicy, c: Real):
    assume(0 <= c <= 1)
    assume(greedy(new, value(pi)))
    mix = table((1 - c) * pi[s, a] + c * new[s, a] for s in S for a in A)
    assert value(mix) >= value(pi)


def api(V: Value, pi: Policy, new: DetPolicy):
    assume(greedy(new, V))
    assert norm(Vstar - value(new)) <= gamma * norm(Vstar - value(pi)) + 2 * gamma * norm(V - value(pi)) / (1 - gamma)


def norm_le_sum(V: Value):
    assert norm(V) <= sum(abs(V[s]) for s in S)


def sum_le_norm(V: Value):
    assert sum(abs(V[s]) for s in S) <= len(S) * norm(V)


def triangle_l1(V: Value, W: Value):
    assert sum(abs(V[s] + W[s]) for s in S) <= sum(abs(V[s]) for s in S) + sum(abs(W[s]) for s in S)


def maxmin(Q: QValue):
    assert max(min(Q[s, a] for s in S) for a in A) <= min(max(Q[s, a] for a in A) for s in S)


def overestimate(Q: QValue, mu: Dist):
    assert max(sum(mu[s] * Q[s, a] for s in S) for a in A) <= sum(mu[s] * max(Q[s, a] for a in A) for s in S)


def invertible(V: Value, pi: DetPolicy):
    assume(all(V[s] == gamma * sum(T[s, pi[s], t] * V[t] for t in S) for s in S))
    assert V == 0


def matrix_unique(V: Value, X: Matrix):
    assume(max(sum(abs(X[s, t]) for t in S) for s in S) < 1)
    assume(all(V[s] == sum(X[s, t] * V[t] for t in S) for s in S))
    assert V == 0


def pointwise_best(p: DetPolicy, r: DetPolicy, new: DetPolicy):
    assume(all(new[s] == (p[s] if value(p)[s] >= value(r)[s] else r[s]) for s in S))
    assert value(new) >= value(p)


def span_value(pi: Policy):
    assert span(value(pi)) <= span(R) / (1 - gamma)


def same_policy(p: DetPolicy, r: DetPolicy):
    assume(all(p[s] == r[s] for s in S))
    assert value(p) == value(r)


def min_max_of_difference(V: Value, W: Value):
    assert min(V[s] - W[s] for s in S) * gamma <= B(V) - B(W) <= gamma * max(V[s] - W[s] for s in S)


def backup_bound(V: Value):
    assert norm(B(V)) <= Rmax + gamma * norm(V)


def unit_rewards(pi: Policy):
    assume(0 <= R <= 1)
    assert 0 <= qvalue(pi) <= 1 / (1 - gamma)


def advantage_bound(pi: Policy):
    assume(0 <= R <= 1)
    assert norm(table(qvalue(pi)[s, a] - value(pi)[s] for s in S for a in A)) <= 1 / (1 - gamma)


def qvalue_le_qstar(pi: Policy):
    assert qvalue(pi) <= Qstar


def q_gap_from_value_gap(pi: Policy):
    assert norm(Qstar - qvalue(pi)) <= gamma * norm(Vstar - value(pi))


def greedy_value_of_q(Q: QValue):
    assert norm(table(max(Q[s, a] for a in A) for s in S) - Vstar) <= norm(Q - Qstar)


def q_rate(Q: QValue, n: Nat):
    assert norm(B(Q, n=n) - Qstar) <= gamma**n * norm(Q - Qstar)


def q_improvement(pi: Policy, new: DetPolicy):
    assume(greedy(new, qvalue(pi)))
    assert qvalue(new) >= B(qvalue(pi)) >= qvalue(pi)


def q_policy_iteration_rate(pi: Policy, new: DetPolicy):
    assume(greedy(new, qvalue(pi)))
    assert norm(qvalue(new) - Qstar) <= gamma * norm(qvalue(pi) - Qstar)


def approximate_backup(V: Value, W: Value, eps: Real):
    assume(norm(W - B(V)) <= eps)
    assert norm(W - Vstar) <= eps + gamma * norm(V - Vstar)


def nearly_greedy_loss(V: Value, pi: Policy, eps: Real):
    assume(B(V, pi) >= B(V) - eps)
    assert value(pi) >= Vstar - (2 * gamma * norm(V - Vstar) + eps) / (1 - gamma)


def greedy_on_subsolution(V: Value, pi: DetPolicy):
    assume(greedy(pi, V))
    assume(V <= B(V))
    assert V <= value(pi)


def regret_decomposition(pi: Policy, s: State):
    assert Vstar[s] - value(pi)[s] == sum(occupancy(pi, s)[t] * (Vstar[t] - sum(pi[t, a] * Qstar[t, a] for a in A)) for t in S) / (1 - gamma)


def value_difference_of_models(pi: Policy, P: Kernel, s: State):
    M = mdp(T=P)
    d = occupancy(pi, s)
    assert value(pi)[s] - M.value(pi)[s] == sum(d[t] * (B(M.value(pi), pi)[t] - M.B(M.value(pi), pi)[t]) for t in S) / (1 - gamma)


def wrong_reward_loss(R2: Reward, pi: Policy):
    assume(greedy(pi, mdp(R=R2).Vstar))
    assert norm(Vstar - value(pi)) <= 2 * norm(R - R2) / (1 - gamma)


def backup_of_max(V: Value, W: Value):
    assert B(max(V, W)) >= max(B(V), B(W))


def min_of_supersolutions(V: Value, W: Value):
    assume(B(V) <= V)
    assume(B(W) <= W)
    assert B(min(V, W)) <= min(V, W)


def span_rate(V: Value, n: Nat):
    assert span(B(V, n=n) - Vstar) <= gamma**n * span(V - Vstar)


def policy_iterates_below(V: Value, pi: Policy, n: Nat):
    assert B(V, pi, n=n) <= B(V, n=n)


def finite_horizon_bound(n: Nat, pi: Policy):
    Z = table(0 for s in S)
    assert norm(B(Z, pi, n=n)) <= Rmax * (1 - gamma**n) / (1 - gamma)


def span_subadditive(V: Value, W: Value):
    assert span(V + W) <= span(V) + span(W)


def span_scales(V: Value, c: Real):
    assert span(c * V) == abs(c) * span(V)


def popoviciu(V: Value, mu: Dist):
    m = sum(mu[s] * V[s] for s in S)
    assert sum(mu[s] * (V[s] - m) ** 2 for s in S) <= span(V) ** 2 / 4


def variance_formula(V: Value, mu: Dist):
    m = sum(mu[s] * V[s] for s in S)
    assert sum(mu[s] * (V[s] - m) ** 2 for s in S) == sum(mu[s] * V[s] ** 2 for s in S) - m**2


def stationary_l2_contraction(V: Value, W: Value, mu: Dist, pi: DetPolicy):
    assume(all(sum(mu[s] * T[s, pi[s], t] for s in S) == mu[t] for t in S))
    assert sum(mu[s] * (B(V, pi)[s] - B(W, pi)[s]) ** 2 for s in S) <= gamma**2 * sum(mu[s] * (V[s] - W[s]) ** 2 for s in S)


def stationary_l1_contraction(V: Value, W: Value, mu: Dist, pi: DetPolicy):
    assume(all(sum(mu[s] * T[s, pi[s], t] for s in S) == mu[t] for t in S))
    assert sum(mu[s] * abs(B(V, pi)[s] - B(W, pi)[s]) for s in S) <= gamma * sum(mu[s] * abs(V[s] - W[s]) for s in S)


def stationary_average(mu: Dist, pi: Policy):
    assume(all(sum(mu[s] * pi[s, a] * T[s, a, t] for s in S for a in A) == mu[t] for t in S))
    assert (1 - gamma) * sum(mu[s] * value(pi)[s] for s in S) == sum(mu[s] * pi[s, a] * T[s, a, t] * R[s, a, t] for s in S for a in A for t in S)


def absorbing_state(s: State):
    assume(all(T[s, a, s] == 1 for a in A))
    assume(all(R[s, a, s] == 0 for a in A))
    assert Vstar[s] == 0


def action_elimination(V: Value, s: State, a: Action):
    assume(q(V)[s, a] + 2 * gamma * norm(V - Vstar) < B(V)[s])
    assert Qstar[s, a] < Vstar[s]


def greedy_within_gap(V: Value, pi: DetPolicy, gap: Real):
    assume(greedy(pi, V))
    assume(all(Qstar[s, a] == Vstar[s] or Qstar[s, a] <= Vstar[s] - gap for s in S for a in A))
    assume(2 * gamma * norm(V - Vstar) < gap)
    assert value(pi) == Vstar


def policy_improvement_theorem(pi: Policy, other: Policy):
    assume(all(sum(other[s, a] * qvalue(pi)[s, a] for a in A) >= value(pi)[s] for s in S))
    assert value(other) >= value(pi)


def large_constant_falls(V: Value):
    assume(V >= Rmax / (1 - gamma))
    assume(span(V) == 0)
    assert B(V) <= V


def mixed_kernels(P: Kernel, V: Value, c: Real):
    assume(0 <= c <= 1)
    M = mdp(T=c * T + (1 - c) * P)
    assert M.B(V) <= c * B(V) + (1 - c) * mdp(T=P).B(V)


def damped_fixed_point(V: Value, pi: Policy, lam: Real):
    assume(0 < lam < 1)
    assume(V == (1 - lam) * B(V, pi) + lam * V)
    assert V == value(pi)


def expected_reward_suffices():
    r = table(sum(T[s, a, u] * R[s, a, u] for u in S) for s in S for a in A for t in S)
    assert mdp(R=r).Vstar == Vstar


def shifted_iterates(V: Value, n: Nat, m: Nat):
    assert norm(B(V, n=n + m) - B(V, n=n)) <= gamma**n * norm(B(V, n=m) - V)


def bernoulli(n: Nat):
    assert gamma**n >= 1 - n * (1 - gamma)


def period_two(V: Value):
    assume(B(B(V)) == V)
    assert V == Vstar


def some_action_is_no_worse(pi: Policy, s: State):
    assert any(pi[s, a] > 0 and qvalue(pi)[s, a] >= value(pi)[s] for a in A)


def strictly_monotone(V: Value, W: Value):
    assume(V < W)
    assert B(V) < B(W)


def reward_range(s: State):
    assert min(R[u, a, t] for u in S for a in A for t in S) / (1 - gamma) <= Vstar[s] <= max(R[u, a, t] for u in S for a in A for t in S) / (1 - gamma)


def markov(V: Value, mu: Dist, c: Real):
    assume(V >= 0)
    assume(c > 0)
    assert sum(mu[s] * (1 if V[s] >= c else 0) for s in S) <= sum(mu[s] * V[s] for s in S) / c


def weighted_contraction(V: Value, w: Value, c: Real, W: Value, k: Real):
    assume(k >= 0)
    assume(all(sum(T[s, a, t] * w[t] for t in S) <= c * w[s] for s in S for a in A))
    assume(abs(V - W) <= k * w)
    assert abs(B(V) - B(W)) <= gamma * c * k * w


def take_limit(V: Value, W: Value):
    assume(limit(B(V, n=k) for k in N) == Vstar)
    assume(all(B(V, n=k) <= W for k in N))
    assert Vstar <= W


def take_limit_with_vanishing_error(V: Value, W: Value, X: Value, pi: Policy):
    assume(limit(B(V, pi, n=k) for k in N) == X)
    assume(all(implies(k >= 1, B(V, pi, n=k) >= W - gamma**k) for k in N))
    assert X >= W


def squeeze(V: Value, X: Value, c: Real):
    assume(all(norm(B(V, n=k) - X) <= gamma**k * c for k in N))
    assert limit(B(V, n=k) for k in N) == X


def power_vanishes(c: Real):
    assert limit(c * gamma**k + 1 for k in N) == 1


def uniform_policy():
    u = table(1 / len(A) for s in S for a in A)
    assert value(u) <= Vstar


def epsilon_greedy_loss(pi: DetPolicy, eps: Real):
    assume(0 <= eps <= 1)
    assume(greedy(pi, Vstar))
    soft = table((1 - eps) * pi[s, a] + eps / len(A) for s in S for a in A)
    assert value(soft) >= Vstar - eps * span(Qstar) / (1 - gamma)


def importance_sampling(pi: Policy, mu: Policy, Q: QValue, s: State):
    assume(mu > 0)
    assert sum(mu[s, a] * (pi[s, a] / mu[s, a]) * Q[s, a] for a in A) == sum(pi[s, a] * Q[s, a] for a in A)


def doeblin_span_contraction(V: Value, W: Value, c: Real, nu: Dist):
    assume(0 <= c <= 1)
    assume(all(T[s, a, t] >= c * nu[t] for s in S for a in A for t in S))
    assert span(B(V) - B(W)) <= gamma * (1 - c) * span(V - W)


def occupancy_from_a_distribution(pi: Policy, mu: Dist):
    assert sum(mu[s] * occupancy(pi, s)[t] for s in S for t in S) == 1


def five_steps(V: Value, W: Value):
    assert norm(B(V, n=5) - B(W, n=5)) <= gamma**5 * norm(V - W)


def affine_reward(c: Real, k: Real, pi: Policy):
    assert mdp(R=c * R + k).value(pi) == c * value(pi) + k / (1 - gamma)


def error_by_occupancy(V: Value, pi: Policy, s: State):
    assert abs(V[s] - value(pi)[s]) <= sum(occupancy(pi, s)[t] * abs(V[t] - B(V, pi)[t]) for t in S) / (1 - gamma)


def known_number_of_steps(V: Value, n: Nat):
    assume(n == 2)
    assert B(V, n=n) == B(B(V))


def two_steps_back(V: Value, n: Nat):
    assume(n >= 2)
    assert norm(B(V, n=n) - Vstar) <= gamma**2 * norm(B(V, n=n - 2) - Vstar)
