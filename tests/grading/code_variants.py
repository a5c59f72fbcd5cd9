"""Model-labelled solutions, wrong and unusual but right: edits of the solved handout."""

# ruff: noqa: E501

from pybellman.grading.code.stubs import module_text

A_SWEEP = "old, V = V, (T * (R + gamma * V)).sum(axis=1)"
A_STOP = "np.abs(V - old).max() < eps"
A_SOLVE = "np.linalg.solve(np.eye(env.num_states) - gamma * T, (T * R).sum(axis=1))"
A_GREEDY = "np.asarray((env.T * (env.R + gamma * V)).sum(axis=2).argmax(axis=1))"
A_Q = "(env.T * (env.R + gamma * V)).sum(axis=2)"
A_LOOP = "range(max_iterations)"
B_Q = "sum(p * (r + discount_factor * V[t]) for p, t, r, _ in env.P[s][a])"
C_Q = "Q = R + gamma * T @ V"
UPDATE = "updated[s, a] += alpha * (r + gamma * Q[s_next].max() - Q[s, a])"

# (style, function judged, old text, new text)
WRONG = [
    ("arena", "policy_eval_numerical", A_SWEEP, "old, V = V, (T * gamma * (R + V)).sum(axis=1)"),
    ("arena", "policy_eval_numerical", A_SWEEP, "old, V = V, (T * (R + gamma * V[:, None])).sum(1)"),
    ("arena", "policy_eval_numerical", A_SWEEP, "old, V = V, R.mean(1) + gamma * T @ V"),
    ("arena", "policy_eval_numerical", A_SWEEP, "old = V; V[:] = (T * (R + gamma * V)).sum(axis=1)"),
    ("arena", "policy_eval_numerical", A_STOP, "(V - old).max() < eps"),
    ("arena", "policy_eval_numerical", A_STOP, "np.abs(V - old).min() < eps"),
    ("arena", "policy_eval_numerical", A_STOP, "np.ptp(V - old) < eps"),
    ("arena", "policy_eval_numerical", A_STOP, "np.abs(V - old).max() < 1e-3"),
    ("arena", "policy_eval_numerical", A_STOP, "((V - old) ** 2).sum() < eps"),
    ("arena", "policy_eval_numerical", A_LOOP, "range(1000)"),
    ("arena", "policy_eval_exact", A_SOLVE, A_SOLVE.replace("gamma * T", "gamma * T.T")),
    ("arena", "policy_eval_exact", A_SOLVE, A_SOLVE.replace("(T * R)", "R")),
    ("arena", "policy_eval_exact", A_SOLVE, A_SOLVE.replace("- gamma", "+ gamma")),
    ("arena", "policy_eval_exact", A_SOLVE, A_SOLVE.replace("gamma", "0.99")),
    ("arena", "policy_eval_exact", A_SOLVE, A_SOLVE + ".astype(np.float32)"),
    ("arena", "policy_eval_exact", A_SOLVE, "np.full(env.num_states, np.nan)"),
    ("arena", "policy_improvement", A_GREEDY, A_GREEDY.replace("gamma * V", "V")),
    ("arena", "policy_improvement", A_GREEDY, A_GREEDY.replace("env.R + ", "")),
    ("arena", "policy_improvement", A_GREEDY, A_GREEDY.replace("argmax", "argmin")),
    ("arena", "policy_improvement", A_GREEDY, A_GREEDY.replace("axis=1", "axis=0")),
    ("arena", "policy_improvement", A_GREEDY, f"np.maximum({A_Q}, 0).argmax(axis=1)"),
    ("arena", "policy_improvement", A_GREEDY, f"np.maximum({A_Q}, -1e6).argmax(axis=1)"),
    ("arena", "policy_improvement", A_GREEDY, f"{A_Q}.round().argmax(axis=1)"),
    ("arena", "policy_improvement", A_GREEDY, f"{A_Q}[:, :4].argmax(axis=1)"),
    ("arena", "find_optimal_policy", A_LOOP, "range(10)"),
    ("arena", "find_optimal_policy", "np.array_equal(pi, old)", "(pi == old).any()"),
    ("arena", "find_optimal_policy", "exact(env, pi, gamma), gamma)", "exact(env, pi), gamma)"),
    ("arena", "find_optimal_policy", "exact(env, pi, gamma), gamma)", "exact(env, pi, gamma))"),
    ("arena", "value_iteration", ".sum(axis=2).max(axis=1)", ".sum(axis=2).mean(axis=1)"),
    ("arena", "value_iteration", ".sum(axis=2).max(axis=1)", ".max(axis=1).sum(axis=1)"),
    ("arena", "value_iteration", A_LOOP, "range(100)"),
    ("britz", "policy_eval", "(policy * ", "(np.eye(env.nA)[policy.argmax(1)] * "),
    ("britz", "policy_eval", "(policy * ", "(1 / env.nA * "),
    ("britz", "policy_eval", B_Q, B_Q.replace("env.P[s][a]", "env.P[s][a][:1]")),
    ("britz", "policy_eval", B_Q, B_Q.replace("env.P[s][a]", "set(env.P[s][a])")),
    ("britz", "policy_eval", B_Q, B_Q.replace("env.P[s][a]", "env.P[s][a] if not _")),
    ("britz", "policy_eval", B_Q, B_Q.replace("p * (r + ", "r + (p * ")),
    ("britz", "policy_improvement", "fn(policy, env, discount_factor)\n", "fn(policy, env)\n"),
    ("britz", "policy_improvement", "if np.array_equal(policy, old):", "if True:"),
    ("britz", "value_iteration", "Q.max(axis=1)", "Q.max(axis=1, initial=0)"),
    ("britz", "value_iteration", "[Q.argmax(axis=1)], V", "[Q.argmin(axis=1)], V"),
    ("cs234", "bellman_backup", "T[state, action] @ V)", "V[state])"),
    ("cs234", "policy_evaluation", "R[states, policy] + ", "R[states, 0] + "),
    ("cs234", "policy_improvement", "np.asarray((R + gamma * T @ V_policy).argmax(axis=1))", "policy"),
    ("cs234", "policy_iteration", "return V, policy", "return policy, V"),
    ("cs234", "value_iteration", "return V, Q.argmax(axis=1)", "return V, R.argmax(axis=1)"),
    ("cs234", "value_iteration", "V = np.zeros(len(R))\n    while True:\n        Q", "V = undefined\n    while True:\n        Q"),
    ("arena", "q_learning_update", "Q[s_next].max()", "Q[s_next, a]"),
    ("arena", "q_learning_update", "Q[s_next].max()", "Q[s].max()"),
    ("arena", "q_learning_update", "Q[s_next].max()", "Q[s_next].argmax()"),
    ("arena", "q_learning_update", "Q[s_next].max()", "max(0, Q[s_next].max())"),
    ("arena", "q_learning_update", "updated[s, a] +=", "updated[s] +="),
    ("arena", "q_learning_update", " - Q[s, a])", ")"),
    ("arena", "q_learning_update", UPDATE, "updated[s, a] *= 1 - alpha; updated[s, a] += alpha * (r + gamma * updated[s_next].max())"),
]  # fmt: skip

IN_PLACE = """old = V.copy()
        for s in reversed(range(env.num_states)):
            V[s] = sum(T[s, t] * (R[s, t] + gamma * V[t]) for t in range(env.num_states))"""
RANDOM_TIE = f"np.array([np.random.choice(np.flatnonzero(q == q.max())) for q in {A_Q}])"

RIGHT = [
    ("arena", "policy_eval_numerical", A_SWEEP, IN_PLACE),
    ("arena", "policy_eval_numerical", "            break\n    return V", "            break\n    return old"),
    ("arena", "policy_eval_numerical", "np.zeros(env.num_states)\n", "np.random.rand(env.num_states) * 100\n"),
    ("arena", "policy_eval_numerical", A_STOP, "np.linalg.norm(V - old) < eps * (1 - gamma) + 1e-3 * eps"),
    ("arena", "policy_eval_numerical", A_SWEEP, "return list(policy_eval_exact(env, pi, gamma))"),
    ("arena", "policy_eval_exact", A_SOLVE, "np.linalg.inv(np.eye(len(T)) - gamma * T) @ np.einsum('st,st->s', T, R)"),
    ("arena", "policy_improvement", A_GREEDY, f"env.num_actions - 1 - {A_Q}[:, ::-1].argmax(axis=1)"),
    ("arena", "policy_improvement", A_GREEDY, RANDOM_TIE),
    ("arena", "policy_improvement", A_GREEDY, A_GREEDY + ".astype(float)"),
    ("arena", "find_optimal_policy", A_GREEDY, RANDOM_TIE),
    ("arena", "find_optimal_policy", "policy_eval_exact(env, pi, gamma)", "policy_eval_numerical(env, pi, gamma, 1e-6)"),
    ("arena", "find_optimal_policy", "pi = np.zeros(env.num_states, dtype=int)", "return policy_improvement(env, value_iteration(env, gamma), gamma)"),
    ("arena", "find_optimal_policy", "gamma: float = 0.99, max_iterations: int = 10_000) -> np.ndarray:", "g=0.99, *, max_iterations=999):\n    gamma = g"),
    ("britz", "policy_eval", B_Q, "sum(p * (r + discount_factor * V[t] * (not d)) for p, t, r, d in env.P[s][a])"),
    ("britz", "policy_improvement", "policy_eval_fn(policy, env, discount_factor)\n", "policy_eval(policy, env, discount_factor)\n"),
    ("britz", "value_iteration", "np.eye(env.nA)[Q.argmax(axis=1)], V", "(top := Q == V[:, None]) / top.sum(1, keepdims=True), dict(enumerate(V))"),
    ("cs234", "policy_iteration", "if np.array_equal(policy, old):", "if np.abs(V - policy_evaluation(policy, R, T, gamma, tol)).max() < tol:"),
    ("cs234", "value_iteration", C_Q, "print('sweep', V); " + C_Q),
    ("arena", "q_learning_update", "updated = Q.copy()\n    " + UPDATE + "\n    return updated", UPDATE.replace("updated", "Q")),
    ("arena", "q_learning_update", UPDATE, "return (1 - alpha) * Q[s, a] + alpha * (r + gamma * max(Q[s_next]))"),
]  # fmt: skip


def source(style, name, old, new):
    text = module_text("learning" if name == "q_learning_update" else style, (), solved=True)
    assert old in text
    return text.replace(old, new)
