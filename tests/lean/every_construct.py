"""Claims that between them use every word, node and operation. They need not be true."""

from pybellman.claims import parse_claim

_PARAMETERS = (
    "V: Value, W: Value, Q: QValue, f: ActionFn, X: Matrix, R2: Reward, P: Kernel, mu: Dist, "
    "pi: Policy, d: DetPolicy, e: DetPolicy, s: State, a: Action, x: Real, y: Real, n: Nat, m: Nat"
)

_STATEMENTS = """
norm(V) + norm(Q) + norm(f) + norm(X) + norm(R2 - R) <= Rmax
span(V) + span(Q) + span(f) + span(X) + span(R2) <= 1
is_distribution(mu) and is_policy(pi) and is_kernel(P) and not is_distribution(V)
B(V) + B(V, pi) - B(V, d) <= B(W, n=n) + B(W, pi, n=n + 1)
B(Q) + B(Q, pi) - q(V) >= B(Q, n=n) + B(Q, d, n=2)
value(pi) - value(d) == Vstar or qvalue(pi) != Qstar
greedy(pi, V) or greedy(d, Q) or greedy(d, W)
all(sum(occupancy(pi, u)[t] * V[t] for t in S) <= value(pi)[u] for u in S)
mdp(gamma=gamma / 2).Vstar <= mdp(T=P, R=R2).value(pi) + mdp(T=P, R=R2, gamma=1 / 3).B(V)
mdp(R=2 * R + 1).Qstar < mdp(R=-R).Rmax
x - (y - 1) - x / (y / 3) * -(x + y) + (-x) ** 2 - x**2 + (x**n) ** m > 1 / 2 - 3 * 0.25
1 / 2 < 2 / 3 and 1 - 2.5 < 0 and 2**n * 0.5**2 >= abs(-3) - max(1, 1 / 2) + min(-1, x)
(n - m) + x * (n * m + 1) + gamma ** (n - 1) <= n / 2
n + 1 > m * 2 or n == m or n != 2 or n - m <= 0
abs(abs(x) - abs(-y)) + abs(-norm(V)) <= norm(-V) + norm(abs(V) - norm(W))
max(V, W) - min(V, x) * W / 2 + abs(V) ** 2 <= 1 - gamma * V
V < W or V > x or 0 != V or V == x or d == e or d != e or d[s] == a
(V if x < y else W) + (1 if s == s else 2) <= (0 if all(V[t] > 0 for t in S) else x)
(x < y) == (y < 1) or (x < y) != (V <= W) or implies(implies(x < 0, y < 0), not (x < 1 or y < 1))
sum(V[t] for t in S) * max(f[b] - 1 for b in A) - min(Q[t, b] for t in S for b in A) <= len(S)
sum(V[t] + 1 for t in S) + 1 >= max(Q[s, b] for b in A) + sum(1 / 2 for b in A)
any(all(Q[t, b] <= V[t] for b in A) for t in S) and T[s, d[s], s] + R[s, a, s] + d[s, a] > 0
norm(table(Q[t, d[t]] + sum(X[t, u] for u in S) for t in S) - V) <= 1
iterate(lambda Y: (Y + B(Y)) / 2, V, n=n) <= iterate(lambda z: z * x - 1, 2, n=m)
sum(gamma**k * B(V, n=k) for k in range(n)) <= sum(x**k for k in range(m + 1))
limit(B(V, n=k) for k in N) == Vstar and limit(1 / (k + 1) for k in N) == 0
limit(gamma**k * V for k in N) == 0 and any(norm(B(V, n=k)) <= k for k in N)
norm(gamma**2 / (1 - gamma) * V) <= span(V**2) and limit(x**2 * V / (k + 1) for k in N) == 0
(1 if all(x**k <= 1 for k in N) else 0) <= y
"""


def _claim(statement):
    words = set("".join(c if c.isalnum() else " " for c in statement).split())
    used = [param for param in _PARAMETERS.split(", ") if param.split(":")[0] in words]
    return parse_claim(f"def construct({', '.join(used)}):\n    assert {statement}")


CLAIMS = {statement: _claim(statement) for statement in _STATEMENTS.strip().splitlines()}
