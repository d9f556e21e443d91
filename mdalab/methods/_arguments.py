"""Validate the scalar arguments of the imputation and resampling methods."""

from numbers import Integral

MAX_DRAWN_ENTRIES = 500_000_000  # over all the draws of one call: 4 GB


def validate_integer(value: object, name: str, minimum: int) -> int:
    """Return `value` if it is an integer of at least `minimum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be an integer of at least {minimum}, got {value!r}.")
    return int(value)


def validate_choice(value: object, name: str, choices: tuple[str, ...]) -> None:
    """Reject a `value` that is not among `choices`."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, got {value!r}.")


def validate_stopping_rule(tolerance: float, max_iterations: int) -> None:
    """Reject a negative `tolerance`, or a `max_iterations` that allows no step."""
    validate_integer(max_iterations, "max_iterations", 1)
    if not tolerance >= 0:
        raise ValueError(f"tolerance must be a non-negative number, got {tolerance!r}.")


def validate_draw_count(n_draws: int, entry_count: int) -> None:
    """Reject fewer than 2 draws, or more draws of `entry_count` entries than fit in memory."""
    if validate_integer(n_draws, "n_draws", 2) * entry_count > MAX_DRAWN_ENTRIES:
        raise ValueError(
            f"{n_draws} draws of this table would take {n_draws * entry_count * 8 / 1e9:.1f} GB. "
            f"Use at most n_draws={MAX_DRAWN_ENTRIES // entry_count}, with a new seed for each call."
        )


def get_max_rank(n: int, dimension_count: int) -> int:
    """The largest S that leaves a dimension from which to estimate the noise."""
    return max(min(n - 2, dimension_count - 1), 0)


def validate_rank(
    n_components: int, n: int, dimension_count: int, minimum: int = 0, name: str = "n_components"
) -> int:
    """Return `n_components` if n rows that span `dimension_count` dimensions support it."""
    max_rank = get_max_rank(n, dimension_count)
    if validate_integer(n_components, name, minimum) > max_rank:
        raise ValueError(
            f"{name}={n_components} is too large: use at most {max_rank}. With {n} rows and "
            f"{dimension_count} dimensions, a larger rank fits every imputed value equally well."
        )
    return int(n_components)


def is_regularized(method: str) -> bool:
    """Whether `method` selects the regularised fit, in either spelling, rather than "em"."""
    validate_choice(str(method).lower(), "method", ("regularized", "regularised", "em"))
    return method.lower() != "em"
