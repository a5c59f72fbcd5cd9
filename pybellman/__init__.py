"""The proof checker companion for the theory of finite Markov decision processes."""
