"""Memoise slow reference functions.

A later exercise's reference, its known mistakes and the student's answer may all call the same
function with the same arguments.
"""

import pickle
from collections.abc import Callable
from copy import copy
from functools import wraps
from hashlib import sha256
from typing import Any

MAX_CACHED_RESULTS = 2048
RESULTS: dict[tuple[object, bytes], Any] = {}


def remembered[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Like functools.cache, for a function that takes arrays and returns a small result."""

    @wraps(function)
    def call_cached(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Any:
        key = function, sha256(pickle.dumps((args, kwargs))).digest()
        if (result := RESULTS.get(key)) is None:
            if len(RESULTS) >= MAX_CACHED_RESULTS:
                RESULTS.clear()
            result = RESULTS[key] = function(*args, **kwargs)
        return copy(result)  # the caller may modify it

    return call_cached
