"""Claims from textbook material. Each name starts with `true_` or `false_`."""


def true_q_operator_is_monotone(Q: QValue, U: QValue):
    assume(Q <= U)
    assert B(Q) <= B(U)


def true_policy_q_contraction(Q: QValue, U: QValue, pi: Policy):
    assert norm(B(Q, pi) - B(U, pi)) <= gamma * norm(Q - U)


def true_advantage_has_mean_zero(pi: Policy, s: State):
    assert sum(pi[s, a] * (qvalue(pi)[s, a] - value(pi)[s]) for a in A) == 0


def true_optimal_q_dominates(pi: Policy):
    assert qvalue(pi) <= Qstar


def true_greedy_for_q_loses_little(Q: QValue, pi: DetPolicy):
    assume(greedy(pi, Q))
    assert Vstar - value(pi) <= 2 * norm(Q - Qstar) / (1 - gamma)


def true_unit_rewards_bound_values(pi: Policy):
    assume(0 <= R <= 1)
    assert 0 <= value(pi) <= 1 / (1 - gamma)


def true_reward_shift(c: Real):
    assert mdp(R=R + c).Vstar == Vstar + c / (1 - gamma)


def true_reward_scaling(c: Real):
    assume(c >= 0)
    assert mdp(R=c * R).Vstar == c * Vstar


def true_value_is_linear_in_reward(R2: Reward, pi: Policy):
    assert mdp(R=R + R2).value(pi) == value(pi) + mdp(R=R2).value(pi)


def true_optimum_is_subadditive(R2: Reward):
    assert mdp(R=R + R2).Vstar <= Vstar + mdp(R=R2).Vstar


def true_reward_perturbation(R2: Reward):
    assert norm(mdp(R=R2).Vstar - Vstar) <= norm(R2 - R) / (1 - gamma)


def true_patience_pays(g: Real):
    assume(R >= 0)
    assume(gamma <= g < 1)
    assert Vstar <= mdp(gamma=g).Vstar


def true_rising_start_keeps_rising(V: Value, n: Nat):
    assume(V <= B(V))
    assert B(V, n=n) <= B(V, n=n + 1)


def true_iterate_contraction(V: Value, W: Value, n: Nat):
    assert norm(B(V, n=n) - B(W, n=n)) <= gamma**n * norm(V - W)


def true_policy_improvement_by_q(pi: Policy, new: DetPolicy):
    assume(all(qvalue(pi)[s, new[s]] >= value(pi)[s] for s in S))
    assert value(new) >= value(pi)


def true_value_from_occupancy(pi: Policy, s: State):
    d = occupancy(pi, s)
    reward = sum(d[u] * pi[u, a] * T[u, a, t] * R[u, a, t] for u in S for a in A for t in S)
    assert (1 - gamma) * value(pi)[s] == reward


def true_q_residual_bound(Q: QValue):
    assert norm(Q - Qstar) <= norm(B(Q) - Q) / (1 - gamma)


def true_nearly_greedy_is_nearly_optimal(pi: Policy, eps: Real):
    assume(B(Vstar, pi) >= Vstar - eps)
    assert value(pi) >= Vstar - eps / (1 - gamma)


def true_maximisation_bias(Q: QValue, mu: Dist):
    assert max(sum(mu[s] * Q[s, a] for s in S) for a in A) <= sum(mu[s] * max(Q[s]) for s in S)


def true_switching_beats_both(p: DetPolicy, r: DetPolicy, best: DetPolicy):
    assume(all(best[s] == (p[s] if value(p)[s] >= value(r)[s] else r[s]) for s in S))
    assert value(best) >= max(value(p), value(r))


def false_operator_is_additive(V: Value, W: Value):
    assume(R == 0)
    assert B(V + W) == B(V) + B(W)


def false_operator_is_concave(V: Value, W: Value):
    assert B((V + W) / 2) >= (B(V) + B(W)) / 2


def false_value_is_linear_in_policy(p: Policy, r: Policy):
    assert value((p + r) / 2) == (value(p) + value(r)) / 2


def false_mixture_beats_the_worse(p: Policy, r: Policy):
    assert value((p + r) / 2) >= min(value(p), value(r))


def false_policies_are_totally_ordered(p: DetPolicy, r: DetPolicy):
    assert value(p) <= value(r) or value(r) <= value(p)


def false_any_scaling_keeps_the_optimum(c: Real):
    assert mdp(R=c * R).Vstar == c * Vstar


def false_patience_always_pays(g: Real):
    assume(gamma <= g < 1)
    assert Vstar <= mdp(gamma=g).Vstar


def false_optimum_is_additive(R2: Reward):
    assert mdp(R=R + R2).Vstar == Vstar + mdp(R=R2).Vstar


def false_greedy_for_q_with_gamma(Q: QValue, pi: DetPolicy):
    assume(greedy(pi, Q))
    assert Vstar - value(pi) <= 2 * gamma * norm(Q - Qstar) / (1 - gamma)


def false_greedy_policies_of_sweeps_improve(V: Value, p: DetPolicy, r: DetPolicy):
    assume(greedy(p, V))
    assume(greedy(r, B(V)))
    assert value(r) >= value(p)


def false_error_falls_at_every_state(V: Value):
    assert abs(B(V) - Vstar) <= abs(V - Vstar)


def false_simulation_with_one_horizon(P: Kernel, pi: Policy):
    distance = max(sum(abs(T[s, a, t] - P[s, a, t]) for t in S) for s in S for a in A)
    assert norm(value(pi) - mdp(T=P).value(pi)) <= 5 * distance * Rmax / (1 - gamma)


def false_shaping_without_discount(phi: Value, pi: DetPolicy):
    assume(greedy(pi, Vstar))
    M = mdp(R=table(R[s, a, t] + phi[t] - phi[s] for s in S for a in A for t in S))
    assert M.value(pi) == M.Vstar


def false_optimal_at_one_state_is_optimal(pi: DetPolicy, s: State):
    assume(value(pi)[s] == Vstar[s])
    assert greedy(pi, Vstar)


def false_start_is_visited_most(pi: Policy, s: State, t: State):
    assert occupancy(pi, s)[t] <= occupancy(pi, s)[s]


def false_contraction_in_any_weighted_norm(V: Value, W: Value, pi: Policy, mu: Dist):
    gap = B(V, pi) - B(W, pi)
    assert sum(mu[s] * gap[s] ** 2 for s in S) <= sum(mu[s] * (V[s] - W[s]) ** 2 for s in S)


def false_stable_policy_is_optimal(V: Value, pi: DetPolicy):
    assume(greedy(pi, V))
    assume(greedy(pi, B(V)))
    assume(greedy(pi, B(V, n=2)))
    assert value(pi) == Vstar


def false_span_of_optimum_is_bounded_by_rewards():
    assert span(Vstar) <= 10 * span(R)


def false_positive_mean_advantage_improves(pi: Policy, new: Policy, s: State):
    advantage = B(value(pi), new) - value(pi)
    assume(sum(occupancy(pi, s)[t] * advantage[t] for t in S) > 0)
    assert value(new)[s] >= value(pi)[s]


def false_one_q_update_shrinks_the_error(Q: QValue, alpha: Real, s: State, a: Action, t: State):
    assume(0 < alpha <= 1)
    assume(T[s, a, t] > 0)
    new = (1 - alpha) * Q[s, a] + alpha * (R[s, a, t] + gamma * max(Q[t]))
    assert abs(new - Qstar[s, a]) <= norm(Q - Qstar)
