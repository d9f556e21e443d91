"""Multiple imputation: completions of a table whose spread shows what its missing values hide."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._arguments import validate_choice, validate_integer
from mdalab.methods._convergence import warn_unless_converged
from mdalab.methods._encoding import encode_table
from mdalab.methods.bayesian_draws import draw_bayesian_imputations
from mdalab.methods.pca_draws import draw_pca_imputations
from mdalab.methods.placement import Alignment, Draws


def multiple_impute(
    X: Any,
    n_components: int = 2,
    *,
    method: Literal["bayes", "pca"] = "bayes",
    n_draws: int = 100,
    scale: bool = True,
    proper: bool = True,
    seed: int | np.random.Generator | None = None,
) -> MultipleImputation:
    """Draw B = `n_draws` completions of `X`, (n, p). Analyse each one, and `pool` the results.

    Parameters
    ----------
    method
        "bayes" draws from the posterior distribution under a full covariance, for numeric,
        categorical and mixed data (bayesian_draws.py). `n_components` and `scale` then only set
        the axes of `place`. "pca" is lab 08's bootstrap of a numeric table (pca_draws.py). It is
        valid only for data of rank `n_components` plus white noise.
    proper
        False selects "pca" without its refits, to show that intervals are then too short.
    """
    validate_choice(method, "method", ("bayes", "pca"))
    validate_integer(n_components, "n_components", 0)
    table = encode_table(X)
    if (observed_once := np.count_nonzero(~table.missing_mask, axis=0) == 1).any():
        raise ValueError(
            f"Column {table.get_column_name(int(observed_once.argmax()))} has one observed value, "
            "so the variance of its missing values cannot be estimated. Drop it."
        )
    if method == "bayes" and proper:
        draws, completed, r_hat, converged = draw_bayesian_imputations(table, n_draws, seed)
        name, noise_variance = "Bayesian multiple imputation", None
        advice = (
            f"R̂ is {r_hat:.2f}. Drop columns that are mostly missing, or merge rare categories."
        )
        converged = warn_unless_converged(converged, advice)
    else:
        fit = draw_pca_imputations(
            table, n_components, n_draws=n_draws, scale=scale, proper=proper, seed=seed
        )
        draws, completed, n_components = fit.draws, fit.completed, fit.n_components
        name = "multiple imputation" if proper else "improper multiple imputation"
        noise_variance, r_hat = fit.noise_variance, np.nan
        converged = warn_unless_converged(fit.converged, "Use fewer components.")
    return MultipleImputation(
        draws=table.decode_stack(draws),
        completed=table.decode(completed),
        n_components=n_components,
        scale=scale,
        method=name,
        missing=table.missing_mask,
        noise_variance=noise_variance,
        r_hat=r_hat,
        converged=converged,
    )


@dataclass(frozen=True, repr=False, eq=False)
class MultipleImputation(Draws):
    """`draws` agree with the table on its observed values. `completed` is a single imputation."""

    missing: NDArray[np.bool_]  #: (n, p)
    noise_variance: float | None  #: "pca" only: σ², in the units of the fit
    r_hat: float  #: "bayes" only: near 1 when the chains agree
    converged: bool  #: whether the chains mixed, or every fit converged

    alignment: ClassVar[Alignment] = "supplementary"

    def describe_model(self) -> str:
        if self.noise_variance is not None:
            return super().describe_model() + ("" if self.converged else ", NOT converged")
        return f"chains {'mixed' if self.converged else 'NOT mixed'} (R̂ = {self.r_hat:.2f})"
