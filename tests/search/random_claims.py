"""Random well-typed claims over the whole language, many of them true or nearly so.

A claim between two unrelated expressions is false at a glance, and tests no prover. So most
claims here start from a known inequality or identity and are wrapped in operations, of which most
preserve it and some only seem to.
"""

import random
import re

PARAMETERS = {
    "V": "Value", "W": "Value", "Q": "QValue", "U": "QValue", "f": "ActionFn", "g": "ActionFn",
    "pi": "Policy", "rho": "Policy", "d": "DetPolicy", "e": "DetPolicy", "mu": "Dist",
    "P": "Kernel", "R2": "Reward", "c": "Real", "eps": "Real", "n": "Nat", "m": "Nat",
    "x": "State", "y": "State", "b": "Action",
}  # fmt: skip

# In a pattern, <r> is a real, <v> a value, <q> a Q-value, <p> a policy, <s> a state, <a> an
# action, <n> a natural, <M> a model's prefix and <t> a truth. Equal slots with a digit are the same
# expression, and @s, @t and @a are fresh bound variables. The first list of each is the leaves.
GRAMMAR = {
    "r": (
        ["c", "eps", "gamma", "gamma", "0", "1", "2", "0.5", "(1 - gamma)", "Rmax", "f[b]"],
        [
            "norm(<v>)", "norm(<q>)", "span(<v>)", "<v>[<s>]", "<q>[<s>, <a>]", "abs(<r>)",
            "(<r> + <r>)", "(<r> - <r>)", "(<r> * <r>)", "(<r> / (1 - gamma))", "(<r> / <r>)",
            "max(<r>, <r>)", "min(<r>, <r>)", "gamma ** <n>", "(<r>) ** 2", "(<r>) ** <n>",
            "(<r> if <t> else <r>)", "sum(mu[@s] * <v>[@s] for @s in S)", "len(S)", "(1.0 * <n>)",
            "sum(<v>[@s] for @s in S)", "min(<v>[@s] for @s in S)", "max(g[@a] for @a in A)",
            "T[<s>, <a>, <s>]", "R[<s>, <a>, <s>]", "pi[<s>, <a>]",
            "sum(gamma ** @k for @k in range(<n>))",
        ],
    ),
    "v": (
        ["V", "V", "W", "W", "Vstar", "value(pi)", "value(d)"],
        [
            "<M>B(<v>)", "<M>B(<v>, <p>)", "B(<v>, n=<n>)", "B(<v>, <p>, n=<n>)", "<M>value(<p>)",
            "<M>Vstar", "occupancy(<p>, <s>)", "(<v> + <v>)", "(<v> - <v>)", "(<v> + <r>)",
            "(<r> * <v>)", "(<v> * <v>)", "abs(<v>)", "(-<v>)", "mu",
            "table(max(<q>[@s, @a] for @a in A) for @s in S)", "table(<q>[@s, d[@s]] for @s in S)",
            "table(sum(T[@s, <a>, @t] * <v>[@t] for @t in S) for @s in S)",
        ],
    ),
    "q": (
        ["Q", "Q", "U", "Qstar", "qvalue(pi)"],
        [
            "<M>q(<v>)", "B(<q>)", "B(<q>, <p>)", "B(<q>, n=<n>)", "(<q> - <q>)", "(<q> + <r>)",
            "(<r> * <q>)", "abs(<q>)", "<M>qvalue(<p>)", "<M>Qstar",
        ],
    ),
    "p": (["pi", "pi", "rho", "d", "e"], ["pi", "d", "rho", "((pi + rho) / 2)", "(2 * pi - rho)"]),
    "s": (["x", "x", "y"], []),
    "a": (["b"], ["b", "d[<s>]"]),
    "n": (["n", "n", "m", "0", "1", "2"], ["n", "(n + 1)", "(n + m)", "(2 * n)", "(n - 1)"]),
    "M": (
        [""],
        [*[""] * 6, "mdp(T=P).", "mdp(R=R2).", "mdp(gamma=gamma / 2).", "mdp(R=R + <r>).",
         "mdp(R=2 * R).", "mdp(gamma=c).", "mdp(T=(T + P) / 2)."],
    ),
    "t": (
        ["V <= W", "c >= 0", "eps > 0", "greedy(d, V)", "greedy(pi, Vstar)", "n > 0", "R >= 0",
         "B(V) <= V", "V <= B(V, pi)", "x != y", "V != W", "B(V) == V", "gamma <= 0.5",
         "greedy(e, value(d))", "greedy(pi, Q)", "0 <= c <= 1", "norm(V - W) <= eps", "m <= n"],
        [
            "(<r> <= <r>)", "(<r> < <r>)", "(<r> == <r>)", "(<v> <= <v>)", "(<v> == <v>)",
            "(<v> != <v>)", "(<q> >= <q>)", "greedy(<p>, <v>)", "(not (<t>))", "(<t> and <t>)",
            "(<t> or <t>)", "implies(<t>, <t>)", "any(<v>[@s] >= <r> for @s in S)",
            "all(<q>[<s>, @a] < <r> for @a in A)", "(d == e)", "((<t>) == (<t>))",
        ],
    ),
}  # fmt: skip

# "low ~ high", and after "given" a hypothesis that is sometimes forgotten. Some are false.
ORDERED = {
    "r": [
        "<v1>[<s>] ~ norm(<v1>)", "span(<v1>) ~ 2 * norm(<v1>)", "span(<v1>) ~ norm(<v1>)",
        "norm(<M1>B(<v1>) - <M1>B(<v2>)) ~ gamma * norm(<v1> - <v2>)", "0 ~ <r1> * <r1>",
        "norm(<M>B(<v1>, <p>) - B(<v2>, <p>)) ~ gamma * norm(<v1> - <v2>)",
        "norm(B(<q1>) - B(<q2>)) ~ gamma * norm(<q1> - <q2>)", "gamma ** <n> ~ 1",
        "norm(<v1> + <v2>) ~ norm(<v1>) + norm(<v2>)", "gamma ** n ~ gamma ** m given m <= n",
        "norm(<v1> - Vstar) ~ norm(B(<v1>) - <v1>) / (1 - gamma)", "gamma * c ~ c given c >= 0",
        "norm(<M>value(<p>)) ~ Rmax / (1 - gamma)", "min(<r1>, <r>) ~ <r1>", "0 ~ <v>[x] * mu[x]",
        "sum(mu[@s] * <v1>[@s] for @s in S) ~ max(<v1>[@s] for @s in S)",
        "sum(<v1>[@s] for @s in S) ~ norm(<v1>)", "<q1>[x, <a>] ~ max(<q1>[x, @a] for @a in A)",
        "norm(B(<v1>, n=<n1>) - Vstar) ~ gamma ** <n1> * norm(<v1> - Vstar)",
        "occupancy(<p>, <s>)[<s>] ~ 1", "1 - gamma ~ occupancy(<p>, x)[<s>]",
        "<r1> / <r2> ~ abs(<r1>) / abs(<r2>) given <r2> != 0", "T[x, b, y] ~ 1", "<r> ~ <r>",
        ("max(min(<q1>[@s, @a] for @s in S) for @a in A)"
         " ~ min(max(<q1>[@s, @a] for @a in A) for @s in S)"),
        ("min(max(<q1>[@s, @a] for @s in S) for @a in A)"
         " ~ max(min(<q1>[@s, @a] for @a in A) for @s in S)"),
    ],
    "v": [
        "V ~ W given V <= W", "<v1> ~ abs(<v1>)", "<M1>value(<p>) ~ <M1>Vstar",
        "<M>value(<p>) ~ Vstar",
        "B(<v1>, <p>) ~ B(<v1>)", "Vstar ~ V given B(V) <= V", "V ~ value(pi) given V <= B(V, <p>)",
        "value(d) ~ value(e) given greedy(e, value(d))", "<v1> ~ <v1> + eps given eps > 0",
        "B((<v1> + <v2>) / 2) ~ (B(<v1>) + B(<v2>)) / 2", "0 * V ~ value(<p>) given R >= 0",
        "B(V, n=n) ~ V given B(V) <= V", "Vstar ~ mdp(R=R2).Vstar given R <= R2", "<v> ~ <v>",
        "mdp(gamma=gamma / 2).Vstar ~ Vstar given R >= 0", "B(V) ~ B(V, pi) given greedy(pi, <v>)",
    ],
    "q": ["Q ~ U given Q <= U",
        "qvalue(<p>) ~ Qstar", "B(<q1>, <p>) ~ B(<q1>)", "<q1> ~ abs(<q1>)"],
}  # fmt: skip
EQUAL = {
    "r": [
        "sum(occupancy(<p>, <s>)[@s] for @s in S) ~ 1", "sum(T[<s>, <a>, @t] for @t in S) ~ 1",
        "sum(T[@s, <a>, <s>] for @s in S) ~ 1", "norm(<r1> * <v1>) ~ abs(<r1>) * norm(<v1>)",
        "span(<v1> + <r>) ~ span(<v1>)", "<r1> / <r1> ~ 1 given <r1> > 0", "sum(1 for @s in S) ~ 1",
        "max(<r1> * f[@a] for @a in A) ~ <r1> * max(f[@a] for @a in A) given <r1> >= 0",
        "gamma ** (<n1> + <n2>) ~ gamma ** <n1> * gamma ** <n2>", "<v1>[x] ~ <v1>[y] given x == y",
        "sum(gamma ** @k for @k in range(<n1>)) ~ (1 - gamma ** <n1>) / (1 - gamma)",
        "sum(<v1>[@s] for @s in S if @s == x) ~ <v1>[<s>]",
        "sum(mu[@s] * mu[@t] for @s in S for @t in S) ~ sum(mu[@s] * mu[@s] for @s in S)",
    ],
    "v": [
        "<M1>B(<M1>Vstar) ~ <M1>Vstar", "<M>B(value(<p1>), <p1>) ~ value(<p1>)",
        "B(<v1> + <r1>) ~ B(<v1>) + gamma * <r1>", "B(V, d) ~ B(V) given greedy(d, V)",
        "value(pi) ~ Vstar given greedy(pi, Vstar)", "V ~ Vstar given B(V) == V",
        "B(B(<v1>, n=<n1>)) ~ B(<v1>, n=<n1> + 1)", "mdp(R=<r1> * R).Vstar ~ <r1> * Vstar",
        "B((<v1> + <v2>) / 2, <p1>) ~ (B(<v1>, <p1>) + B(<v2>, <p>)) / 2",
        "value((pi + rho) / 2) ~ (value(pi) + value(rho)) / 2",
    ],
    "q": ["q(Vstar) ~ Qstar", "B(q(<v1>)) ~ q(B(<v1>))", "q(value(<p1>)) ~ qvalue(<p1>)"],
}  # fmt: skip

# What to put around both sides, `#`: from the inner kind to the outer.
CONTEXTS = {
    ("r", "r"): ["(# + <r>)", "(gamma * #)", "(# / (1 - gamma))", "max(#, <r>)", "(<r> * #)",
                 "(abs(<r>) * #)", "abs(#)", "(#) ** 2", "(<r> - #)", "(# if <t> else <r>)"],
    ("r", "v"): ["(<v> + #)", "(abs(<v>) * #)", "(<v> * #)"],
    ("v", "v"): ["<M>B(#)", "B(#, <p>)", "B(#, n=<n>)", "(# + <v>)", "(gamma * #)", "abs(#)"],
    ("v", "r"): ["#[<s>]", "sum(#[@s] for @s in S)", "max(#[@s] for @s in S)", "norm(#)",
                 "sum(mu[@s] * #[@s] for @s in S)", "span(#)", "sum(V[@s] * #[@s] for @s in S)"],
    ("v", "q"): ["<M>q(#)"],
    ("q", "q"): ["B(#)", "B(#, <p>)", "(# - <q>)"],
    ("q", "v"): ["table(max(#[@s, @a] for @a in A) for @s in S)",
                 "table(sum(pi[@s, @a] * #[@s, @a] for @a in A) for @s in S)"],
}  # fmt: skip

STATEMENTS = [
    *["#"] * 14, "implies(<t>, #)", "(# or <t>)", "(# and <t>)", "(not (#))", "(#) == (<t>)",
]  # fmt: skip
ABOUT_ALL_NATURALS = [
    "limit(<M>B(<v>, n=@k) for @k in N) == <v>",
    "limit(B(<v>, <p1>, n=@k) for @k in N) == value(<p>)",
    "limit((<r>) ** @k * <r> for @k in N) == 0", "all(B(V, n=@k) <= <v> for @k in N)",
    "any(gamma ** @k < <r> for @k in N)", "all(gamma ** @k >= gamma ** n for @k in N if @k <= <n>)",
]  # fmt: skip


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0

    def fill(self, pattern, depth):
        self.names += 1
        pattern = re.sub(r"@(\w)", rf"\g<1>_{self.names}", pattern)
        shared = {}

        def slot(match):
            if not match[2]:
                return self.expression(match[1], depth)
            if match[0] not in shared:
                shared[match[0]] = self.expression(match[1], depth)
            return shared[match[0]]

        return re.sub(r"<([a-zM])(\d?)>", slot, pattern)

    def expression(self, kind, depth):
        leaves, compounds = GRAMMAR[kind]
        deeper = compounds and depth > 0 and self.random.random() < (0.8 if depth > 1 else 0.3)
        return self.fill(self.random.choice(compounds if deeper else leaves), depth - 1)

    def comparison(self):
        choose = self.random.choice
        equal = self.random.random() < 0.3
        kind = choose("rrrvvvq")
        fact = self.fill(choose((EQUAL if equal else ORDERED)[kind]), choose((0, 1, 1, 2)))
        sides, _, hypothesis = fact.partition(" given ")
        low, high = (f"({side})" for side in sides.split(" ~ "))
        for _ in range(choose((0, 0, 1, 1, 2))):
            inner, kind = choose([key for key in CONTEXTS if key[0] == kind])
            context = self.fill(choose(CONTEXTS[inner, kind]), 1)
            low, high = context.replace("#", low), context.replace("#", high)
        relation = choose(["==" if equal else "<="] * 12 + ["<=", "<", ">=", "==", "!="])
        remembered = hypothesis and self.random.random() < 0.8
        return f"{low} {relation} {high}", [hypothesis] if remembered else []

    def claim(self):
        luck = self.random.random()
        if luck < 0.85:
            comparison, hypotheses = self.comparison()
            conclusion = self.fill(self.random.choice(STATEMENTS), 1).replace("#", comparison)
        elif luck < 0.9:
            conclusion, hypotheses = self.fill(self.random.choice(ABOUT_ALL_NATURALS), 1), []
        else:
            conclusion, hypotheses = self.expression("t", 3), []
        for _ in range(self.random.choice((0, 0, 0, 1, 1, 2))):
            hypotheses.append(self.expression("t", self.random.choice((1, 1, 2))))
        body = "".join(f"    assume({h})\n" for h in hypotheses) + f"    assert {conclusion}\n"
        used = set(re.findall(r"\w+", body))
        params = ", ".join(f"{name}: {type_}" for name, type_ in PARAMETERS.items() if name in used)
        return f"def claim({params}):\n{body}"


def random_claim(seed):
    """The source of one claim."""
    return Writer(seed).claim()
