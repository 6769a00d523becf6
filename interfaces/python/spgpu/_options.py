"""Keywords, types and facts, between Python's forms and the library's."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np

DType = np.dtype[Any]
Facts = dict[str, int | float | str]

#: The library's code for each type of value.
CODES: dict[DType, int] = {np.dtype(letter): code for code, letter in enumerate("fdFD", 1)}
DTYPES = {code: dtype for dtype, code in CODES.items()}
_SCIPY_KEYWORDS = {
    "M": "preconditioner, or mass for the B of an eigenproblem",
    "callback": "monitor",
    "maxiter": "max_iterations",
    "tol": "rtol",
}


def value_type(*dtypes: DType) -> DType:
    """The library's type that holds all of these, as NumPy promotes. Integers alone are doubles."""
    for dtype in dtypes:
        if dtype.kind not in "biufc":
            raise TypeError(f"the values must be numbers, not {dtype}")
    common = np.result_type(*dtypes)
    found = np.result_type(common, np.float32 if common.kind in "fc" else np.float64)
    if found not in CODES:
        raise TypeError(f"{common} has more digits than spgpu; convert it to double precision")
    return found


def named_type(name: Any) -> DType:
    dtype: DType = np.dtype(name)
    if dtype not in CODES:
        raise TypeError(f"dtype is {dtype}, but must be float32, float64, complex64 or complex128")
    return dtype


def words_of(options: Mapping[str, object]) -> str:
    """max_iterations=9 becomes max-iterations=9, True becomes yes, and None is left out."""
    words = []
    for key, value in options.items():
        if key in _SCIPY_KEYWORDS:
            raise TypeError(f"{key} is SciPy's keyword; here it is {_SCIPY_KEYWORDS[key]}")
        if isinstance(value, bool | np.bool_):
            value = "yes" if value else "no"
        elif isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
            value = int(value)  # As in max_iterations=1e4.
        word = f"{key.replace('_', '-')}={value}"
        if " " in word or not word.isprintable():
            raise ValueError(f"the option {key} is {value!r}, but must be one word or number")
        if value is not None:
            words.append(word)
    return " ".join(words)


def facts_of(lines: str) -> Facts:
    facts: Facts = {}
    for line in lines.splitlines():
        key, _, words = line.partition("=")
        key = key.replace("-", "_")
        facts[key] = words
        with contextlib.suppress(ValueError):
            facts[key] = int(words) if words.isdigit() else float(words)
    return facts
