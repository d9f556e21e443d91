"""The edits that the search tries, from the most to the least probable.

The first repair is the one reported, so an edit of what the student wrote comes before an edit
that adds to it: an addition can also cancel a fault that is on another line.
"""

from collections.abc import Iterator

from mdalab.checks.faults import expression_edits, statement_edits
from mdalab.checks.faults.patterns import compile_rules
from mdalab.checks.faults.repetition import combine_repeated_edits
from mdalab.checks.faults.scope import Edit, EditGenerator, Scope

OPERATOR = "the operators"
TRANSPOSE = "the transposes"
INDEX = "which rows, columns or entries are selected"
OFF_BY_ONE = "for a count or index that is off by one"
MASK = "the mask or condition"
PARENTHESES = "the parentheses, which decide what is computed first"

COMMON_EDITS: list[EditGenerator] = [
    statement_edits.change_indentation,
    statement_edits.end_loops,
    compile_rules(
        "the product of two vectors: `.T` leaves a vector as it is",
        "_vector @ _a.T -> np.outer(_vector, _a)",
        "_vector * _a.T -> np.outer(_vector, _a)",
    ),
    statement_edits.change_assignments,
    compile_rules(OFF_BY_ONE, "_integer - 1 -> _integer", "_integer + 1 -> _integer"),
    expression_edits.change_keywords,
    expression_edits.change_constants,
    expression_edits.replace_functions,
    expression_edits.change_comparisons,
    compile_rules(
        OPERATOR,
        "_a * _b -> _a @ _b; _a / _b; _a + _b",
        "_a @ _b -> _a * _b",
        "_a / _b -> _a * _b; _a // _b; _b / _a",
        "_a // _b -> _a / _b; _a % _b",
        "_a % _b -> _a // _b",
        "_a + _b -> _a - _b; _a * _b",
        "_a - _b -> _a + _b",
        "_a ^ _b -> _a ** _b",
        "_a ^ _b / _c -> _a ** _b / _c",
        "_a ^ _b * _c -> _a ** _b * _c",
        "_a * _b ^ _c -> _a * _b ** _c",
        "_integer(_a) -> _integer * _a",
        "_real(_a) -> _real * _a",
        "_a * 2 -> _a ** 2",
        "_a and _b -> _a & _b; _a or _b",
        "_a or _b -> _a | _b; _a and _b",
        "_a & _b -> _a | _b",
        "_a | _b -> _a & _b",
    ),
    compile_rules(
        MASK,
        "~_a -> _a",
        "not _a -> _a; ~_a",
        "_a == np.nan -> np.isnan(_a)",
        "_a != np.nan -> ~np.isnan(_a)",
        "_a is np.nan -> np.isnan(_a)",
    ),
    compile_rules(
        "the exact comparison of floats, which rounding errors defeat",
        "_real == _a -> np.isclose(_real, _a)",
    ),
    compile_rules(
        "for a size that is fixed, instead of read from the argument",
        "_array.reshape(-1, _a) -> _array.reshape(len(_array), -1)",
    ),
    compile_rules(
        "the order in which `reshape` reads the entries",
        "_array.reshape(_a, _b).T -> _array.reshape(_b, _a)",
    ),
    compile_rules(
        "the order of the eigenvalues: `eigh` returns the smallest first",
        "np.linalg.eigh(_a) -> [part[..., ::-1] for part in np.linalg.eigh(_a)]",
        "np.linalg.eigvalsh(_a) -> np.linalg.eigvalsh(_a)[::-1]",
    ),
    expression_edits.replace_names,
    compile_rules(
        PARENTHESES,
        "_a / _b - _c -> _a / (_b - _c)",
        "_a / _b + _c -> _a / (_b + _c)",
        "_a / _b + _c - _d -> _a / (_b + _c - _d)",
        "_a / _b - _c - _d -> _a / (_b - _c - _d)",
        "_a / _b * _c * _d -> _a / (_b * _c * _d)",
        "_a / _b * _c -> _a / (_b * _c)",
        "_a - _b / _c -> (_a - _b) / _c",
        "_a + _b / _c -> (_a + _b) / _c",
        "_a - _b * _c -> (_a - _b) * _c",
        "_a + _b * _c -> (_a + _b) * _c",
        "_a * _b - _c -> _a * (_b - _c)",
        "_a * _b + _c -> _a * (_b + _c)",
        "_a - _b @ _c -> (_a - _b) @ _c",
        "_a @ _b - _c -> _a @ (_b - _c)",
        "_a ** 2 - _b ** 2 -> (_a - _b) ** 2",
        "(_a + _b) ** 2 -> _a ** 2 + _b ** 2",
        "_a / _b ** 2 -> (_a / _b) ** 2",
        "np.log(_a) / np.log(_b) -> np.log(_a / _b)",
        "_a - _b ** 2 -> (_a - _b) ** 2",
        "_a - _b + _c -> _a - (_b + _c)",
        "_a - _b - _c -> _a - (_b - _c)",
        "(_a + _b) * _c -> _a + _b * _c",
        "(_a - _b) * _c -> _a - _b * _c",
        "(_a + _b) / _c -> _a + _b / _c",
        "(_a - _b) / _c -> _a - _b / _c",
        "(_a + _b) @ _c -> _a + _b @ _c",
        "_a / (_b * _c) -> _a / _b * _c",
        "_a + _b + _c * _d -> _a + (_b + _c) * _d",
        "_a ** 1 / 2 -> _a ** 0.5",
        "_a / _b ** 1 / 2 -> _a / _b ** 0.5",
        "_a * _b ** 1 / 2 -> _a * _b ** 0.5",
        "np.sqrt(_a) / _b -> np.sqrt(_a / _b)",
        "np.sqrt(_a) * _b -> np.sqrt(_a * _b)",
        "_a * np.sqrt(_b) -> np.sqrt(_a * _b)",
        "_a / np.sqrt(_b) -> np.sqrt(_a / _b)",
        "np.sum(_a) / np.sum(_b) -> np.sum(_a / _b)",
        "_a.sum() / _b.sum() -> (_a / _b).sum()",
        "_a.sum(axis=_c) / _b.sum() -> (_a / _b).sum(axis=_c)",
        "np.sum(_a, axis=_c) / np.sum(_b) -> np.sum(_a / _b, axis=_c)",
        "np.sqrt(_a / _b) -> np.sqrt(_a) / _b; _a / np.sqrt(_b)",
        "np.sqrt(_a * _b) -> np.sqrt(_a) * _b; _a * np.sqrt(_b)",
    ),
    expression_edits.move_power,
    expression_edits.swap_items,
    compile_rules(
        "the order of the operands",
        "_a - _b -> _b - _a",
        "_a @ _b -> _b @ _a; _b @ _a.T",
    ),
    compile_rules(
        TRANSPOSE,
        "_a.T -> _a",
        "_a.T @ _b -> _a @ _b.T",
        "_a @ _b.T -> _a.T @ _b",
        "_a @ _b @ _c.T -> _a @ _b.T @ _c; _a.T @ _b @ _c",
        "_a @ _b.T @ _c -> _a @ _b @ _c.T",
        "_a.T @ _b @ _c -> _a @ _b @ _c.T",
    ),
    expression_edits.change_slices,
    compile_rules(
        INDEX,
        "_a[:, _b] -> _a[_b]",
        "_matrix[_b] -> _matrix[:, _b]",
        "_a[:, _b] -> _a[..., _b]; _a",
        "_array[_b] -> _array",
        "_sequence[_b] -> _sequence",
        "_array[_integer] -> _array[:_integer]",
        "_a[:_b] -> _a[_b]",
        "_a[_mask] -> _mask",
        "_a[:, _integer] -> _a[:, :_integer]",
    ),
    compile_rules(
        expression_edits.POWER, "_a ** 2 -> _a; np.sqrt(_a)", "np.sqrt(_a) -> _a; _a ** 2"
    ),
    compile_rules(
        "for a term or factor that does not belong",
        "_a + _b -> _a; _b",
        "_a - _b -> _a",
        "_a * _b -> _a; _b",
        "_a / _b -> _a",
    ),
    compile_rules("the signs", "-_a -> _a"),
    compile_rules(
        "whether it counts all entries of the mask, or the True ones",
        "len(_mask) -> _mask.sum()",
        "_mask.size -> _mask.sum()",
    ),
    compile_rules(
        "whether it needs the number of rows, of columns or of entries",
        "_a.size -> len(_a)",
        "len(_matrix) -> _matrix.shape[1]; _matrix.size",
    ),
    compile_rules(
        "the product of two vectors: `@` gives one number",
        "_vector @ _a -> np.outer(_vector, _a)",
    ),
    statement_edits.change_loops,
    statement_edits.use_discarded_results,
    expression_edits.add_call_parentheses,
]

COMMON_ADDITIONS: list[EditGenerator] = [
    compile_rules(TRANSPOSE, "_matrix -> _matrix.T"),
    compile_rules(
        expression_edits.BROADCASTING,
        "_vector -> _vector[:, None]",
        "_a @ _b -> np.outer(_a, _b)",
        "_a * _b -> np.outer(_a, _b)",
    ),
    compile_rules(MASK, "_mask -> ~_mask", "_condition -> not _condition"),
    compile_rules(OFF_BY_ONE, "_integer -> _integer - 1; _integer + 1"),
    compile_rules(
        expression_edits.POWER,
        "_real -> np.sqrt(_real); _real ** 2",
        "_integer -> np.sqrt(_integer)",
    ),
    compile_rules(
        "which of several results is needed",
        "_sequence -> _sequence[0]; _sequence[1]; _sequence[-1]",
    ),
    compile_rules("whether it needs a copy of the array", "_array -> _array.copy()"),
]

RARE_EDITS: list[EditGenerator] = [
    statement_edits.insert_updates,
    statement_edits.move_statements,
    expression_edits.unwrap_calls,
    statement_edits.remove_statements,
    expression_edits.change_argument_counts,
    expression_edits.replace_expressions,
    expression_edits.replace_targets,
    compile_rules(
        "the type of the values",
        "_sequence -> np.array(_sequence)",
        "_vector -> _vector.astype(int)",
        "_real -> int(_real)",
        "_mask.astype(int) -> _mask",
        "_array -> _array.astype(float)",
    ),
    compile_rules(
        "the order of the entries", "_array -> _array[::-1]", "_matrix -> _matrix[:, ::-1]"
    ),
    compile_rules("the signs", "_real -> -_real; np.abs(_real); np.maximum(_real, 0); 1 - _real"),
    compile_rules(
        "whether it needs a matrix, a vector or one number",
        "_array -> np.diag(_array); _array.sum(); _array.mean(); _array[0]; _array[-1]",
        "_matrix -> _matrix.sum(axis=0); _matrix.sum(axis=1); _matrix.mean(axis=0)",
        "_matrix -> _matrix[0, 1]",
    ),
    compile_rules("whether it needs running totals", "_vector -> np.cumsum(_vector)"),
    compile_rules("whether it needs each value only once", "_vector -> np.unique(_vector)"),
    compile_rules(
        "whether the data are centred and scaled",
        "_matrix -> _matrix - _matrix.mean(axis=0); _matrix / _matrix.std(axis=0)",
        "_vector -> _vector - _vector.mean(); _vector / _vector.sum()",
        "_array -> _array / np.linalg.norm(_array, axis=-1, keepdims=True)",
        "_matrix -> _matrix / np.linalg.norm(_matrix, axis=0)",
    ),
    compile_rules(
        "whether it needs the identity matrix",
        "np.ones_like(_matrix) -> np.eye(len(_matrix))",
        "np.ones((_a, _a)) -> np.eye(_a)",
        "1 - _matrix -> np.eye(len(_matrix)) - _matrix",
        "_matrix + _real -> _matrix + _real * np.eye(len(_matrix))",
    ),
    compile_rules(
        "whether missing values are counted",
        "len(_a) -> np.sum(~np.isnan(_a), axis=0)",
        "_matrix.shape[0] -> np.sum(~np.isnan(_matrix), axis=0)",
        "_a.size -> np.sum(~np.isnan(_a))",
        "np.count_nonzero(_a) -> np.sum(~np.isnan(_a))",
    ),
    compile_rules(
        "for a missing inverse",
        "_real -> 1 / _real",
        "_matrix -> np.linalg.inv(_matrix)",
        "_a / _matrix -> np.linalg.solve(_matrix, _a)",
        "1 / _matrix -> np.linalg.inv(_matrix)",
        "_matrix ** -1 -> np.linalg.inv(_matrix)",
    ),
]

RARE_ADDITIONS: list[EditGenerator] = [
    compile_rules(
        INDEX,
        "_array -> _array[_selection]; _array[~_selection]; _array[:_size]",
        "_matrix -> _matrix[:, _selection]; _matrix[:, :_size]",
        "_matrix -> _matrix[1:]; _matrix[:, 1:]",
        "_integer -> _selection[_integer]",
    ),
    compile_rules(
        "the terms and factors: one is missing, or counted too often",
        "_matrix[:, :_a] -> _matrix[:, :_a] * _weights[:_a]",
        "_sum -> _sum - _term; _sum + _term",
        "_product -> _product * _term; _product / _term; _product * 2; _product / 2",
        "_product -> _product / _size; _product * _size; _product / (_size - 1)",
        "_product -> _product / np.sqrt(_size); _product * np.sqrt(_size)",
        "_array -> _array @ _factor; _array @ _factor.T",
    ),
    compile_rules("the counts and indices", "_integer -> _integer - _size; _integer + _size"),
    compile_rules("for a missing step", "_array -> _earlier(_array)"),
]

_GENERATORS = [COMMON_EDITS, COMMON_ADDITIONS, RARE_EDITS, RARE_ADDITIONS]
TIERS = range(len(_GENERATORS))
COMMON_TIERS = TIERS[:2]


def generate_edits(scope: Scope, tier: int) -> Iterator[Edit]:
    for generate_kind in _GENERATORS[tier]:
        edits = []
        for edit in generate_kind(scope):
            edits.append(edit)
            yield edit
        yield from combine_repeated_edits(edits)
