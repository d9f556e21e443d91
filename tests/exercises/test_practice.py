"""Each problem is solved from its statement alone, with NumPy, and rounded as by hand."""

import re

import numpy as np
import pytest

from mdalab.checks import CheckFailed
from mdalab.exercises.practice import KINDS, practice


def parse_vectors(text):
    return [np.array(row.split(","), float) for row in re.findall(r"\(([-\d, ]+,[-\d ]+)\)", text)]


def solve_kl_transform(text):
    X = np.array(parse_vectors(text)[:4])
    _, singular, K = np.linalg.svd(X - X.mean(axis=0))
    y = K.round(2) @ (X[0] - X.mean(axis=0))
    return {"covariance": np.cov(X.T), "eigenvalues": singular**2 / 3, "K": K, "y": y}


def solve_energy(text):
    values, S = parse_vectors(text)[0], int(re.search(r"S = (\d)", text)[1])
    target = int(re.search(r"(\d+)%", text)[1]) / 100
    needed = next(k for k in range(6) if values[:k].sum() / values.sum() >= target)
    return {"share": values[:S].sum() / values.sum(), "error": values[S:].sum(), "needed": needed}


def solve_fisher(text):
    first, second = parse_vectors(text)[:2]
    entries = re.findall(r"-?\d+", re.search(r"pmatrix}(.*)\\end", text)[1])
    return {
        "direction": 10 * np.linalg.solve(np.array(entries, float).reshape(2, 2), second - first)
    }


def solve_iterative_pca(text):
    rows = np.array(parse_vectors(text)[:3])
    X = np.vstack([rows, [float(re.search(r"\((-?\d+), \?", text)[1]), rows[:, 1].mean()]])
    U, singular, K = np.linalg.svd(X - X.mean(axis=0))
    return {"gap": U[3, 0] * singular[0] * K[0, 1] + X[:, 1].mean()}


def solve_rubin(text):
    estimates, variances = parse_vectors(text)[:2]
    return {
        "estimate": estimates.mean(),
        "variance": variances.mean() + 1.2 * estimates.var(ddof=1),
    }


@pytest.mark.parametrize(
    "solve", [solve_kl_transform, solve_energy, solve_fisher, solve_iterative_pca, solve_rubin]
)
def test_correct_answer_passes_and_incorrect_answer_fails(solve):
    statements = set()
    for number in range(25):
        problem = practice(solve.__name__.removeprefix("solve_"), number)
        statements.add(repr(problem).split("Answer with")[0])
        answer = {name: np.round(value, 2) for name, value in solve(repr(problem)).items()}
        problem.check(**answer)
        name, value = answer.popitem()
        with pytest.raises(CheckFailed, match="not right yet"):
            problem.check(
                **answer, **{name: value[::-1] * [7, -3] + 1 if value.ndim else value + 1}
            )
    assert len(statements) > 20


def test_mistake_is_diagnosed_and_solution_ends_with_the_answer():
    problem = practice("rubin", 1)
    estimates, variances = parse_vectors(repr(problem))[:2]
    with pytest.raises(CheckFailed, match="within-imputation variance alone"):
        problem.check(estimate=estimates.mean(), variance=variances.mean())
    assert problem.solution().data.endswith(f"= {solve_rubin(repr(problem))['variance']:g}$.")


def test_number_seeds_the_problem_and_defaults_to_random():
    assert repr(practice("fisher", 7)) == repr(practice("fisher", 7))
    assert len({repr(practice("fisher")) for _ in range(4)}) > 1


def test_invalid_calls_raise_clear_errors():
    with pytest.raises(ValueError, match=", ".join(KINDS)):
        practice("pca")
    with pytest.raises(CheckFailed, match=r"problem.check\(gap=...\)"):
        practice("iterative_pca").check(answer=1)
    with pytest.raises(CheckFailed, match=r"problem.check\(gap=...\)"):
        practice("iterative_pca").check(1)
    with pytest.raises(CheckFailed, match="Put your results"):
        practice("iterative_pca").check(gap=...)


def test_an_axis_may_change_sign_only_together_with_its_coordinate():
    problem = practice("kl_transform", 1)
    answer = solve_kl_transform(repr(problem))
    problem.check(**{**answer, "K": -answer["K"], "y": -answer["y"]})
    with pytest.raises(CheckFailed, match="sign in y"):
        problem.check(**{**answer, "y": -answer["y"]})


def test_first_mistake_is_diagnosed_regardless_of_later_parts():
    problem = practice("kl_transform", 1)
    scatter = 3 * solve_kl_transform(repr(problem))["covariance"]
    with pytest.raises(CheckFailed, match="sums of products"):
        problem.check(covariance=scatter, eigenvalues=[0, 0], K=np.eye(2), y=[0, 0])


def test_proportion_with_error_of_one_fiftieth_fails():
    for number in range(10):
        problem = practice("energy", number)
        answer = solve_energy(repr(problem))
        with pytest.raises(CheckFailed):
            problem.check(**{**answer, "share": answer["share"] + 0.02})


@pytest.mark.parametrize(
    ("arguments", "keywords", "expected"),
    [
        (["kl"], {}, 'Did you mean practice("kl_transform")?'),
        (["Fischer"], {}, 'Did you mean practice("fisher")?'),
        ([], {}, "in quotes"),
        ([len], {}, "in quotes"),
        ([["energy"]], {}, "in quotes"),
        *((["energy", number], {}, "must be an integer") for number in (-1, 1.5, "7")),
        (["energy", 1, 2], {}, 'practice("energy", 7)'),
        (["energy"], {"seed": 3}, 'practice("energy", 7)'),
    ],
)
def test_wrong_argument_gives_a_message_without_a_traceback(arguments, keywords, expected):
    with pytest.raises(ValueError) as caught:
        practice(*arguments, **keywords)
    assert expected in "\n".join(caught.value._render_traceback_())
