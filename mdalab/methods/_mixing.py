"""Run the data augmentation chains until they agree, and keep evenly spaced states."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mdalab.methods._progress import track_progress
from mdalab.methods._validation import Array
from mdalab.methods.data_augmentation import ChainState

CHAIN_COUNT = 4
BURN_IN_ITERATIONS = 10
MIN_ITERATIONS = 40
MIN_THINNING = 3
MAX_ITERATIONS = 2600  # of the last round
MAX_R_HAT = 1.1
VARIANCE_FLOOR = 0.02  # a conditional variance far below this hardly affects an imputed value


def sample_until_mixed(chains: Iterator[ChainState], draw_count: int) -> tuple[ChainState, float]:
    """Return `draw_count` states of a round of iterations whose R̂ is at most 1.1, and that R̂.

    A round that fails counts as burn-in, and the next round is twice as long.
    """
    states_per_chain = -(-draw_count // CHAIN_COUNT)
    thinning = max(MIN_THINNING, -(-MIN_ITERATIONS // states_per_chain))
    chains = islice(chains, BURN_IN_ITERATIONS, None)
    while True:
        round_length = thinning * states_per_chain
        kept, trace = [], []
        for iteration in track_progress(range(1, round_length + 1), "Sampling"):
            state = next(chains)
            trace.append((state.mean, np.linalg.diagonal(state.precision).copy()))
            if iteration % thinning == 0:
                kept.append(state)
        means, precisions = map(np.array, zip(*trace, strict=True))
        r_hat = compute_r_hat(np.dstack([means, np.log(1 / precisions + VARIANCE_FLOOR)]))
        if r_hat <= MAX_R_HAT or 2 * round_length > MAX_ITERATIONS:
            fields = (np.concatenate(field)[:draw_count] for field in zip(*kept, strict=True))
            return ChainState(*fields), r_hat
        thinning *= 2


def compute_r_hat(trace: Array) -> float:
    """Gelman and Rubin's split R̂ for `trace`, (iterations, chains, parameters): the largest."""
    length = len(trace) // 2
    halves = np.concatenate([trace[:length], trace[-length:]], axis=1)
    within = halves.var(axis=0, ddof=1).mean(axis=0)
    between = halves.mean(axis=0).var(axis=0, ddof=1)
    return float(np.sqrt((length - 1) / length + between / within).max())
