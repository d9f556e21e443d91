from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from mdalab import pool, pool_models

pytestmark = pytest.mark.filterwarnings("error")
ORACLE = Path(__file__).parents[1] / "oracle"
DRAWS = [
    draw.assign(is_dry=1 * (draw["pluie"] == "Sec"))
    for _, draw in pd.read_csv(ORACLE / "pooling_draws.csv").groupby(".imp")
]


def test_by_hand():
    result = pool([1, 2, 3], [0.5, 1, 1.5])
    assert (result.estimate, result.within, result.between) == (2, 1, 1)
    assert result.variance == pytest.approx(1 + 4 / 3)
    assert result.missing_share == pytest.approx(4 / 7)
    assert result.dof == pytest.approx(2 * (1 + 3 / 4) ** 2)
    assert_allclose(result.interval, stats.t.interval(0.95, 6.125, 2, np.sqrt(7 / 3)))
    assert "3 draws, 95% interval" in repr(result)


def test_small_sample_correction_by_hand():
    observed = 11 / 13 * 10 * (3 / 7)
    result = pool([1, 2, 3], [0.5, 1, 1.5], dof=10)
    assert result.dof == pytest.approx(6.125 * observed / (6.125 + observed))


def test_draws_that_agree_give_the_usual_interval():
    assert_allclose(pool([5, 5], [4, 4], level=0.9).interval, stats.norm.interval(0.9, 5, 2))
    assert pool([5, 5], [0, 0]).interval == (5, 5)
    assert pool([4, 6], [0, 0], dof=9).interval == (-np.inf, np.inf)


def test_several_quantities_keep_their_names():
    estimates = pd.DataFrame({"a": [1, 2, 3], "b": [0, 0, 6]})
    for rows in estimates, [row for _, row in estimates.iterrows()]:
        result = pool(rows, np.ones((3, 2)))
        assert result.between.to_dict() == {"a": 1, "b": 12}
        assert result.interval[0]["a"] == pool([1, 2, 3], [1, 1, 1]).interval[0]


def test_quantities_are_matched_by_name():
    estimates = [pd.Series({"a": 1, "b": 10}), pd.Series({"b": 30, "a": 3})]
    variances = [pd.Series({"b": 5, "a": 1})] * 2
    result = pool(estimates, variances)
    assert result.estimate.to_dict() == {"a": 2, "b": 20}
    assert result.within.to_dict() == {"a": 1, "b": 5}


def test_infinite_dof_means_a_large_sample():
    assert pool([1, 2, 4], [1, 1, 2], dof=np.inf).dof == pool([1, 2, 4], [1, 1, 2]).dof


@pytest.mark.parametrize(
    "name, formula", [("ols", "maxO3 ~ T12 + vent"), ("logit", "is_dry ~ T12")]
)
def test_pooled_models_equal_those_of_mice(name, formula):
    options = {"disp": False} if name == "logit" else {}
    table = pool_models(getattr(smf, name)(formula, draw).fit(**options) for draw in DRAWS)
    expected = pd.read_csv(ORACLE / "pooling_answers.csv", index_col="model").loc[name]
    assert list(table.columns) == list(expected.columns)
    assert table.index[0] == "Intercept" and table.index[-1] == "T12"
    if name == "ols":  # statsmodels lists the categorical terms first
        table = table.iloc[[0, 4, 1, 2, 3]]
    assert_allclose(table, expected, rtol=1e-6)


def test_a_multinomial_model_has_a_row_for_each_outcome_and_term():
    coded = [draw.assign(wind=draw["vent"].astype("category").cat.codes) for draw in DRAWS]
    models = [smf.mnlogit("wind ~ T12", draw).fit(disp=False) for draw in coded]
    table = pool_models(models, dof=np.inf)
    expected = np.mean([model.params.loc["T12", 2] for model in models])
    assert len(table) == 6 and table.loc[(2, "T12"), "estimate"] == pytest.approx(expected)


def test_bad_models_name_their_cause():
    first, second = (smf.ols(f"maxO3 ~ {term}", DRAWS[0]) for term in ("T12", "T12 + is_dry"))
    with pytest.raises(ValueError, match="'is_dry' in only one of draws 0 and 1"):
        pool_models([first.fit(), second.fit()])
    with pytest.raises(ValueError, match=r"models\[0\] is a OLS.*\.fit\(\)"):
        pool_models([first, first])
    with pytest.raises(ValueError, match="got 1"):
        pool_models([first.fit()])


@pytest.mark.parametrize(
    "estimates, variances, options, message",
    [
        ([1], [1], {}, "B ≥ 2"),
        ([1, 2], [1, 1, 1], {}, "one variance for each"),
        ([1, np.nan], [1, 1], {}, "draw 1"),
        ([1, 2], [1, -1], {}, "negative"),
        (["a", "b"], [1, 1], {}, "must hold numbers"),
        ([1, 2], [1, 1], {"level": 95}, "level"),
        ([1, 2], [1, 1], {"dof": 0}, "dof"),
        (pd.DataFrame({"a": [1, 2]}), pd.DataFrame({"b": [1, 2]}), {}, "match"),
    ],
)
def test_bad_input_names_its_cause(estimates, variances, options, message):
    with pytest.raises(ValueError, match=message):
        pool(estimates, variances, **options)
