"""The line and the kind of fault that a check reports. The wrong answers are model-written."""

import ast
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdalab.checks import CheckFailed
from mdalab.checks.evaluation import get_public_suite
from mdalab.checks.faults import isolation, locate
from mdalab.checks.faults.catalogue import TIERS, generate_edits
from mdalab.checks.faults.loop_guard import LoopGuard
from mdalab.checks.faults.scope import Scope
from mdalab.checks.faults.source import parse_answer
from mdalab.checks.faults.stuck_loops import list_stuck_names
from mdalab.checks.faults.trials import TrialRunner, apply_changes
from mdalab.exercises.kl_transform import lab
from tests.checks.faults.cells import create_namespace, get_failure_message, join_lines, run_cell

# The faulty line ends with a comment that the message must contain, after the quoted line.
LOCATED_ANSWERS = {
    "pca_svd": [
        """Z = np.ones((41, 10))
def to_scores(X, means, sds, K):
    z = (X - means) / sds
    return Z @ K.T  # `Z` is a variable of the notebook""",
        """def row_contributions(T):
    return T**2 / np.sum(T, axis=0) ** 2  # before or after the sum""",
        """def hidden_relation(X):
    for value, axis in zip(*principal_axes(X)):
        if value == 0:  # exact comparison of floats
            return axis""",
    ],
    "eigenfaces": [
        """def stranger_threshold(T, share):
    D = distances(T, T)
    D = np.fill_diagonal(D, np.inf)  # `np.fill_diagonal` returns None
    return np.quantile(D.min(axis=1), share)  # `D` is None""",
        """def centred_rows(images):
    X = images.reshape(-1, 112 * 92)  # a size that is fixed
    return X.mean(axis=0), X - X.mean(axis=0)""",
        """def distances(A, B):
    D = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        D[i] = np.sqrt(((B - A[i]) ** 2).sum(axis=1))
        return D  # inside the loop""",
        """def nearest_name(T, gallery, names):
    out = []
    for t in T:
        best = np.inf
        for g, name in zip(gallery, names):
            if np.linalg.norm(t - g) < best:  # not updated
                who = name
        out.append(who)
    return np.array(out)""",
    ],
    "fisher": [
        """def shrink(Sw, alpha):
    if not 0 <= alpha <= 1:
        raise ValueError(f"alpha is {alpha:.2f}")
    return (1 - alpha) * Sw + alpha * np.trace(Sw) / len(Sw) ** 0.5 * np.eye(len(Sw))  # Check""",
        """def fisher_ratio(X1, X2, theta):
    z1, z2 = X1 * theta, X2 * theta  # the operators
    return (z1.mean() - z2.mean()) ** 2 / (z1.var() + z2.var())""",
        """def pooled_covariance(X1, X2):
    A = X1 - X1.mean(axis=0)
    B = X2 - X1.mean(axis=0)  # which variable
    return (A.T @ A + B.T @ B) / (len(X1) + len(X2) - 2)""",
    ],
    "wine": [
        """def stratified_folds(y, k):
    folds = np.zeros(len(y), dtype=int)
    for c in np.unique(y):
        for i in range(np.sum(y == c)):
            folds[y == c][i] = i % k  # `folds[y == c]` is a copy
    return folds""",
        """def class_means(T, y):
    sums = np.zeros((y.max() + 1, T.shape[1]))
    sums[y] += T  # updates each of them only once
    return sums / np.bincount(y)[:, None]""",
        """def distances(T, means):
    D = [[0] * len(means)] * len(T)  # without copying it
    for i, t in enumerate(T):
        for c, m in enumerate(means):
            D[i][c] = np.linalg.norm(t - m)
    return D""",
    ],
    "groups": [
        """def shrunk_fit(A, S):
    n, p = A.shape
    U, d, V = np.linalg.svd(A, full_matrices=False)
    values = d * d / n
    divisor = min(p, n - 1) * (n - 1 - S) * (p - S)
    noise = max(values[S], n * p * values[S:].sum() / divisor)  # which function
    return U[:, :S] * d[:S] * (1 - noise / values[:S]) @ V[:S]""",
        """def level_correlations(x, y, labels):
    _, B, W = multilevel_parts(np.column_stack([x, y]), labels)
    total = np.corrcoef(x, y)[0, 1]
    return total, np.corrcoef(B)[0, 1], np.corrcoef(W)[0, 1]  # the rows or the columns""",
    ],
    "missing_values": [
        """def interval_for_mean(y):
    n = len(y)
    error = y.std(ddof=1) / n ** 1/2  # the parentheses
    return y.mean() - 1.96 * error, y.mean() + 1.96 * error""",
        """def regression_impute(x, y, z):
    a, b, s = fit_line(x, y)
    return np.where(np.isnan(y), y, a + b * x + s * z)  # the order of the arguments""",
    ],
    "uncertainty": [
        """def residual_tables(X, X_hat, sigma2, noise):
    return X_hat + sigma2 * noise  # probably holds a fault""",
        """def rubin(estimates, variances):
    B = len(estimates)
    total = np.mean(variances) + 1 + 1 / B * np.var(estimates, ddof=1)  # the parentheses
    return np.mean(estimates), total""",
    ],
    "kl_transform": [
        """def centre(X):
    Y, i = X.astype(float), 0
    while i < len(X):  # Nothing inside this loop changes `i`
        Y[i] = X[i] - X.mean(axis=0)
    return Y""",
        """def covariance(X):
    '''A docstring.'''
    Xc = X - np.median(X, axis=0)  # which function
    return Xc.T @ Xc / (len(X) + 1)  # the operators""",
        """def to_kl(X, mean, K):
    i = 0
    while i < len(X):  # Nothing inside this loop changes `i`
        Y = (X - mean) @ K.T
    return Y""",
    ],
}
WRONG_DIVISOR = "def covariance(X):\n    Xc = centre(X)\n    return Xc.T @ Xc / (len(X) + 1)"


@pytest.fixture(autouse=True)
def extend_timeouts(monkeypatch):
    """What is found must not depend on the speed of the test machine."""
    monkeypatch.setattr(locate, "SEARCH_CPU_SECONDS", 1)
    monkeypatch.setitem(isolation.WALL_TIMEOUT_SECONDS, "fork", 60)


@pytest.mark.parametrize(
    ("package", "annotated_source"),
    [(package, source) for package, sources in LOCATED_ANSWERS.items() for source in sources],
    ids=lambda text: text.rpartition("def ")[2].partition("(")[0],
)
def test_faulty_lines_and_only_those_are_quoted(package, annotated_source):
    lines = [line.partition("  # ") for line in annotated_source.split("\n")]
    source = "\n".join(code for code, _, _ in lines)
    name = ast.parse(source).body[-1].name
    message = get_failure_message(name, create_namespace(source, package=package))
    summary = join_lines(message.partition("\nGiven\n")[0])
    for code, _, expected_text in lines:
        assert (f": {code.strip()}" in summary) == bool(expected_text), message
        assert expected_text in summary.partition(code.strip())[2]


def test_correction_is_only_in_the_last_hint(capsys):
    namespace = create_namespace(WRONG_DIVISOR)
    message = get_failure_message("covariance", namespace)
    assert "len(X) - 1" not in message and message.endswith("Hint 4 shows the change.")
    run_cell('hint("covariance", 3)', namespace)
    assert "Xc.T @ Xc / (len(X) - 1)" not in capsys.readouterr().out
    run_cell('hint("covariance", 4)', namespace)
    assert capsys.readouterr().out.endswith(
        "  -    return Xc.T @ Xc / (len(X) + 1)\n  +    return Xc.T @ Xc / (len(X) - 1)\n"
    )
    run_cell(WRONG_DIVISOR.replace("+", "-") + '\ncheck("covariance", covariance)', namespace)
    run_cell('hint("covariance", 4)', namespace)
    assert "Hint 3 of 3" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("body", "expected_text"),
    [
        ("return X @ X[:, :2]", "There, `X` has shape (4, 3) and `X[:, :2]` has shape (4, 2)."),
        ("return X[len(X), 0]", "There, `X` has shape (4, 3) and `len(X)` is 4."),
        ("a, b = X.shape[:1]", "There, `X.shape[:1]` is a tuple of 1 item"),
        ("C = np.eye(2); C += X", "There, `C` has shape (2, 2) and `X` has shape (4, 3)."),
        ("return np.linalg.inv(X)", "There, `X` has shape (4, 3)."),
    ],
)
def test_crash_gives_the_line_and_the_operands(body, expected_text, monkeypatch):
    monkeypatch.setattr(locate, "SEARCH_CPU_SECONDS", 0)
    message = get_failure_message("covariance", create_namespace(f"def covariance(X):\n  {body}"))
    assert f"The line was:  {body}\n{expected_text}" in message


def test_unused_argument_is_named_when_no_edit_repairs_the_answer(monkeypatch):
    monkeypatch.setattr(locate, "SEARCH_CPU_SECONDS", 0)
    namespace = create_namespace("def to_kl(X, mean, K):\n    return np.tanh(X - mean)")
    assert "to_kl never uses its argument `K`." in get_failure_message("to_kl", namespace)


@pytest.mark.parametrize(
    "source",
    [
        "covariance = lambda X: X",
        "import functools\n@functools.wraps(print)\ndef covariance(X): return X",
        "class Answer:\n    def __call__(self, X): return X\ncovariance = Answer()",
        "def create(k):\n    def covariance(X): return X * k\n    return covariance\n"
        "covariance = create(2)",
        "covariance = 3",
        "A = np.ones(2)\ndef covariance(X):\n    assert len(A)\n    return np.tanh(np.sinh(X))",
        "def covariance(X):\n" + "    X = X + 1\n" * 1000 + "    return X",
    ],
    ids=[
        "lambda",
        "decorated",
        "object",
        "closure",
        "number",
        "global in an assertion",
        "too long",
    ],
)
def test_answer_that_cannot_be_analysed_gets_the_general_message(source):
    message = get_failure_message("covariance", create_namespace(source))
    assert "is not right yet" in message and "Look at line" not in message


@pytest.mark.parametrize(
    ("loop", "expected_names"),
    [
        ("while i < n: total += X[i]", ["i", "n"]),
        ("while i < len(X): Y[i] = X[i].sum()", ["i", "X"]),
        ("while i < n: i += 1", []),
        ("while i < n:\n    if total: break", []),
        ("while len(X) < n: X.append(1)", []),
        ("while X[0] < n: X[0] += 1", []),
        ("while len(X) < n: extend(X)", []),
        ("while next(X): pass", []),
        ("while True: pass", []),
        ("while i < X.shape[0]: total += 1", ["i", "X"]),
        ("while X.error > n: X.step()", []),
        ("while notebook_counter < n: advance()", []),
        ("def advance():\n    nonlocal i\n    i += 1\nwhile i < n: advance()", []),
    ],
)
def test_loop_is_stuck_only_if_nothing_can_change_its_condition(loop, expected_names):
    source = f"def f(X, Y, i, n, total):\n{textwrap.indent(loop, '    ')}"
    code = parse_answer(create_namespace(source)["f"], ())
    (site,) = (site for site in code.list_sites() if isinstance(site.node, ast.While))
    assert list_stuck_names(site) == expected_names


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.data())
def test_every_edit_is_undone(data):
    namespace = create_namespace(data.draw(st.sampled_from(LOCATED_ANSWERS["kl_transform"][:2])))
    name = "covariance" if "covariance" in namespace else "centre"
    code, guard = parse_answer(namespace[name], ()), LoopGuard("__main__")
    original = ast.dump(code.answer)
    with guard.monitor_loops():
        observation = TrialRunner(code, get_public_suite(lab[name]), namespace, guard).observe_case(
            0
        )
    edits = list(generate_edits(Scope(code, observation, ()), data.draw(st.sampled_from(TIERS))))
    assert len(edits) > 10
    for edit in edits:
        with apply_changes(edit.changes):
            ast.unparse(code.answer)
    assert ast.dump(code.answer) == original


@pytest.mark.parametrize("call", ["hint(covariance)", "hint(name='covariance')"])
def test_hint_accepts_the_function_or_its_name(call, capsys):
    create_namespace(WRONG_DIVISOR, call)
    assert capsys.readouterr().out.startswith("Hint 1 of 3: Start from the centred matrix")


@pytest.mark.parametrize(
    ("call", "expected_text"),
    [
        ("hint(np.eye(2))", "name in quotes"),
        ("hint(...)", "name in quotes"),
        ("hint()", "name in quotes"),
        ("hint('covariance', '2')", "step must be an integer"),
        ("check(covariance)", r'Call it as check\("covariance", covariance\)'),
    ],
)
def test_wrong_call_gets_a_message_without_a_traceback(call, expected_text):
    with pytest.raises(CheckFailed, match=expected_text):
        create_namespace(WRONG_DIVISOR, call)
