"""A model file as people really save it gives the clean file's model, or says why it can't."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest

from pybellman.errors import InputError
from pybellman.mdp.readers import load_model

HEADER = "state,action,next_state,probability,reward,done\n"
ROWS = "a,go,a,0.25,-1200.5,0\na,go,b,3/4,0.1,0\nb,stop,b,1,2,1\n"
CLEAN = HEADER + ROWS


def content(model):
    """Each pair's exact expected reward, and its exact probabilities by next state."""
    names, pairs = [*map(str, model.states), "end"], {}
    for k in range(model.num_pairs):
        outcomes = range(model.first_outcome[k], model.first_outcome[k + 1])
        row = {names[model.next_state[i]]: str(model.exact.probability[i]) for i in outcomes}
        key = names[model.pair_state[k]], str(model.actions[model.pair_action[k]])
        pairs[key] = str(model.exact.reward[k]), row
    return pairs


RIGHT = {("a", "go"): ("-6001/20", {"a": "1/4", "b": "3/4"}), ("b", "stop"): ("2", {"end": "1"})}


@pytest.fixture
def load(tmp_path):
    def read(text, name="model.csv", gamma="0.9"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_model(tmp_path / name, gamma)

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").rstrip(),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", ", ").replace("go", '"go"'),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        "My state, action table,,\n\n" + CLEAN.replace("\n", ",,\n,,,\n\n"),
        "State,Action,Next State,PROB,Reward,Done\n" + ROWS.replace(",0\n", ",FALSE\n"),
        HEADER + "# a comment, with a comma\n" + ROWS.replace(",0\n", "\n") + HEADER,
        CLEAN.replace("0.25", "25%").replace("-1200.5", '"−1,200.50"').replace("3/4", "3 / 4"),
        CLEAN.replace("b,stop,b", "b,stop,").replace("0.1", "1E-01"),
        "".join(f"{i or ''},{line},note\n" for i, line in enumerate(CLEAN.splitlines())),
    ],
)
def test_saved_and_typed_forms(load, text):
    assert content(load(text)) == RIGHT


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", ":1: there is no header row"),
        (HEADER, ":1: there are no rows"),
        (CLEAN.replace("reward", "cost"), ":1: there is no column `reward`"),
        (CLEAN.replace("done", "reward"), ":1: there are two columns for `reward`"),
        (CLEAN.replace("done", "dnoe"), ":1: the column `dnoe` is unknown"),
        (CLEAN.replace("0.1", "0,1"), ":3: this row has more cells"),
        (CLEAN.replace("3/4", "04-Mar"), ":3: the probability '04-Mar' is not a number"),
        (CLEAN.replace("0.1", "nan"), ":3: the reward 'nan' is not a number"),
        (CLEAN.replace("0.1", ""), ":3: the reward is missing"),
        (CLEAN.replace("2,1", "2,maybe"), ":4: `done` is 'maybe'"),
        (CLEAN.replace("a,go,b", "a,go,B"), ":3: the states 'b' and 'B' look the same"),
        (HEADER + "1,x,1.0,1,0,0\n", ":2: the states '1' and '1.0' look the same"),
        (HEADER + 'a,x,a,1,"1,234",0\n', ":2: the reward '1,234' could be 1.234 or 1234"),
        (HEADER + '\n"two\nlines",x,a,1,0,0\n\na,x,a,0.9,0,0\n', ":6: "),
        (CLEAN.replace("stop", '"stop'), ":4: "),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_bad_files_name_the_line_and_the_cause(load, text, says):
    with pytest.raises(InputError, match="model.csv") as caught:  # noqa: RUF043
        load(text)
    assert says in str(caught.value)


def test_an_accent_is_one_letter_however_it_is_stored(load):
    model = load(HEADER + "caf\u00e9,x,cafe\u0301,1,1,0\n")
    assert list(model.states) == ["café"]


def test_stray_quotation_marks_never_swallow_rows(load):
    text = HEADER + 'a,5" pipe,a,1,1,0\na,7" pipe,a,1,2,0\n'
    try:
        assert list(load(text).actions) == ['5" pipe', '7" pipe']
    except InputError as error:
        assert ":2: a quotation mark" in str(error)


def test_decimals_are_exact_beyond_floats(load):
    digits = "0.10000000000000000001"
    text = f'{{"T": [[[1]]], "R": [[{digits}]], "Gamma": {digits}}}'
    from_json = load(text, "m.json", None)
    assert from_json.gamma == from_json.exact.reward[0] == Fraction(digits)
    assert load(f"{HEADER}a,x,a,1,{digits},0").exact.reward[0] == Fraction(digits)


def test_outcomes_in_json_and_npz(load, tmp_path):
    columns = {
        "state": ["a", "a", "b"],
        "action": ["go", "go", "stop"],
        "next_state": ["a", "b", "b"],
        "probability": [0.25, 0.75, 1],
        "reward": [-1200.5, 0.1, 2],
        "done": [False, False, True],
    }
    records = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    assert content(load(json.dumps({"gamma": "1/2", "outcomes": records}), "m.json")) == RIGHT
    np.savez(tmp_path / "m.npz", gamma=0.5, **columns)
    model = load_model(tmp_path / "m.npz")
    assert (content(model), model.gamma) == (RIGHT, Fraction(1, 2))


def test_a_counterexample_is_a_model(load):
    found = {
        "states": 1,
        "actions": 1,
        "gamma": "1/3",
        "T": [[["1"]]],
        "R": [[["-1/7"]]],
        "args": {},
    }
    model = load(json.dumps(found), "m.json", None)
    assert (model.gamma, content(model)) == (Fraction(1, 3), {("0", "0"): ("-1/7", {"0": "1"})})


def test_pickles_are_not_loaded(tmp_path):
    np.savez(tmp_path / "m.npz", T=np.array([[[Fraction(1)]]]), R=[[0]])
    with pytest.raises(InputError, match="arrays of objects are not loaded"):
        load_model(tmp_path / "m.npz", 0.5)


def test_the_discount_is_never_guessed(load):
    with pytest.raises(InputError, match="--gamma"):
        load(CLEAN, gamma=None)


def test_damaged_files_give_a_model_or_an_input_error(load):
    rng = random.Random(0)
    arrays = '{"gamma": 0.5, "states": ["a", "b"], "T": [[[0.5, 0.5]], [[0, 1]]], "R": [[1], [2]]}'
    records = '[{"state": 0, "action": 0, "next_state": 0, "probability": 1, "reward": 1}]'
    pieces = [*',;"\n/-e0[]{}:\0%', "null", "1e999", "true", "[]", '"x"', "9" * 5000, "1/0", ""]
    outcomes = set()
    for _ in range(600):
        name, text = rng.choice([("m.csv", CLEAN), ("m.json", arrays), ("m.json", records)])
        for _ in range(rng.randint(1, 2)):
            i = rng.randrange(len(text))
            text = text[:i] + rng.choice(pieces) + text[i + rng.randrange(4) :]
        try:
            outcomes.add(sum(load(text, name).exact.probability) > 0)
        except InputError as error:
            outcomes.add(error.where.file.endswith(name) and "refused")
    assert outcomes == {True, "refused"}
