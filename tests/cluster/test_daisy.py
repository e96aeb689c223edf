"""What pandas can say to daisy and R cannot. Agreement with R is in fixtures/daisy.rds."""

import numpy as np
import pandas as pd
import pytest

import rport as r

PEOPLE = pd.DataFrame(
    {"age": [20, 30, 60], "town": ["Ely", "Rye", "Ely"], "smoker": [0, 0, 1]}, index=[7, 3, 5]
)


def test_text_is_nominal_and_rows_keep_their_labels():
    d = r.daisy(PEOPLE)
    assert d.values.tolist() == r.daisy(PEOPLE.astype({"town": "category"})).values.tolist()
    assert d.values.tolist() == [1.25 / 3, 2 / 3, 2.75 / 3]
    assert r.cutree(r.agnes(d), k=2).to_dict() == {7: 1, 3: 1, 5: 2}


def test_weights_are_matched_by_name():
    by_place = r.daisy(PEOPLE, weights=[1, 2, 5]).values
    for weights in (
        {"smoker": 5, "age": 1, "town": 2},
        pd.Series([2, 5, 1], ["town", "smoker", "age"]),
    ):
        assert np.array_equal(r.daisy(PEOPLE, weights=weights).values, by_place)


def test_nullable_columns_hold_na():
    nullable = pd.DataFrame({"n": pd.array([1, None, 3]), "on": pd.array([True, None, False])})
    assert np.array_equal(
        r.daisy(nullable, warnAsym=False).values, [np.nan, 1, np.nan], equal_nan=True
    )


@pytest.mark.parametrize(
    ("types", "wanted"),
    [
        ({"factor": "a"}, [1, 1, 1]),
        ({"ordered": "a"}, [0.5, 1, 0.5]),
        ({"logratio": 1}, [1, 3, 2]),
    ],
)
def test_types_mean_what_the_help_page_says(types, wanted):
    assert r.daisy(pd.DataFrame({"a": [1, 10, 1000]}), type=types).values.tolist() == wanted


def test_a_trait_that_all_have_counts_as_agreement():
    table = pd.DataFrame({"on": [True, True], "size": [0, 1]})
    assert r.daisy(table, warnAsym=False).values.tolist() == [0.5]


def test_many_rows_give_the_plain_formula():
    x = np.random.default_rng(1).random((1100, 2))
    scaled = (x - x.min(axis=0)) / np.ptp(x, axis=0)
    assert np.array_equal(r.daisy(x, "gower").values, r.dist(scaled, "manhattan").values / 2)


@pytest.mark.parametrize(
    ("table", "arguments", "named"),
    [
        (PEOPLE, {"type": {"symm": 0}}, "from 1 to 3"),
        (PEOPLE, {"type": {"symm": "smoker", "asymm": 3}}, "'smoker' both"),
        (PEOPLE, {"type": {"logratio": "smoker"}}, "'smoker'.*positive"),
        (PEOPLE.set_axis([3, 1, 2], axis=1), {"type": {"symm": 2}}, "label or its number"),
        (PEOPLE.assign(height=["1.82", "n/a", "1.64"]), {}, "height"),
        (PEOPLE.assign(born=pd.Timestamp(0)), {}, "born"),
    ],
)
def test_errors_name_their_cause(table, arguments, named):
    with pytest.raises((TypeError, ValueError), match=named):
        r.daisy(table, **arguments)
