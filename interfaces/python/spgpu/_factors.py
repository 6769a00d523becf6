"""SciPy's direct solvers, for spgpu.linalg."""

import importlib
import sys
import warnings
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from ._kinds import as_array, block_of
from ._matrix import Matrix, as_matrix, solve_triangular
from ._options import value_type
from ._solver import Solver
from ._sparse import is_sparse

_ORDERINGS = {
    None: "auto",
    "NATURAL": "natural",
    "COLAMD": "minimum-degree",
    "MMD_ATA": "minimum-degree",
    "MMD_AT_PLUS_A": "minimum-degree",
}
_COLUMNS_AT_ONCE = 256  # Of a sparse b, which are dense on their way.


def _square(a: Any, *dtypes: Any) -> Matrix:
    matrix = as_matrix(a, {}, *dtypes)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"A has the shape {matrix.shape}, but one can only factor square matrices")
    return matrix


def _factor(matrix: Matrix, permc_spec: str | None) -> Solver:
    """Raises a LinAlgError for a matrix that has no factors."""
    key = permc_spec and permc_spec.upper()
    if key not in _ORDERINGS:
        raise ValueError(f"permc_spec is {permc_spec!r}, but must be one of {list(_ORDERINGS)}")
    try:
        solver = Solver(matrix, preconditioner="direct", direct_ordering=_ORDERINGS[key])
    except ValueError as error:
        raise np.linalg.LinAlgError(str(error)) from None
    if "null_vectors" in solver.facts:
        raise np.linalg.LinAlgError("A has a null space, past which only spgpu.solve looks")
    return solver


def _warn_of_rank(message: str) -> None:
    """By SciPy's class, which a program that uses SciPy may filter."""
    category: type[Warning] = UserWarning
    if "scipy.sparse" in sys.modules:
        category = importlib.import_module("scipy.sparse.linalg").MatrixRankWarning
    warnings.warn(message, category, stacklevel=4)


def _solution(solver: Solver, b: Any, trans: str = "N") -> Any:
    result = solver.solve(b, trans=trans, check=False)
    x = result.x
    if result.converged:
        return x
    if len(x.shape) == 2:  # Only a column on its own tells how it has ended.
        for column in range(x.shape[1]):
            x[:, column] = _solution(solver, as_array(b)[:, column], trans)
    elif result.stop == "not-finite":
        return _nan_like(x, solver.dtype)
    else:
        _warn_of_rank(result.message)
    return x


def _nan_like(b: Any, dtype: Any) -> Any:
    given = block_of(b)
    x = given.kind.empty(given.shape, dtype, "F")
    x.kind.assign(x.array, np.nan)
    return x.give()


def spsolve(A: Any, b: Any, permc_spec: str | None = None, use_umfpack: bool = True) -> Any:
    """The x of A @ x = b, by the direct solver. One column gives a vector, and a sparse b of more
    columns a sparse x. If A is singular it warns, and x is NaN.
    """
    if is_sparse(b) and (len(b.shape) == 1 or b.shape[1] == 1):
        b = b.toarray()
    if not is_sparse(b):
        b = as_array(b)
        b = b.reshape(-1) if b.shape[1:] == (1,) else b
    matrix = _square(A, b.dtype if is_sparse(b) else block_of(b).dtype)
    if b.shape[0] != matrix.shape[0]:
        raise ValueError(f"b has {b.shape[0]} rows, but A has {matrix.shape[0]}")
    try:
        solver = _factor(matrix, permc_spec)
    except np.linalg.LinAlgError as error:
        return _singular(str(error), b, matrix.dtype)
    if not is_sparse(b):
        return _solution(solver, b)
    columns = b.tocsc()
    kind = type(columns)
    parts = [
        kind(_solution(solver, columns[:, first : first + _COLUMNS_AT_ONCE].toarray()))
        for first in range(0, max(b.shape[1], 1), _COLUMNS_AT_ONCE)
    ]
    library = sys.modules[kind.__module__.rpartition(".")[0]]
    return library.hstack(parts, format="csc")


def _singular(message: str, b: Any, dtype: Any) -> Any:
    if is_sparse(b):
        raise RuntimeError(f"Factor is exactly singular: {message}")
    _warn_of_rank(f"Matrix is exactly singular: {message}")
    return _nan_like(b, dtype)


class SuperLU:
    """What splu returns. Its factors stay inside, so it has no L, U, perm_r or perm_c."""

    def __init__(self, solver: Solver) -> None:
        self._solver = solver
        self.shape = solver.shape
        #: The entries that the factors store.
        self.nnz = solver.facts.get("factor_entries", 0)

    def solve(self, rhs: Any, trans: str = "N") -> Any:
        """The x of A @ x = rhs, or with trans="T" or "H" that of A.T or A.H."""
        given = block_of(rhs)
        dtype = given.dtype
        if not np.can_cast(dtype, self._solver.dtype):
            raise TypeError(
                f"Cannot cast array data from {dtype!r} to {self._solver.dtype!r} according to "
                "the rule 'safe'"
            )
        if len(given.shape) > 2:
            raise ValueError(f"object too deep for desired array: b has the shape {given.shape}")
        if given.shape[:1] != self.shape[:1]:
            raise ValueError(f"b is of incompatible size: it has the shape {given.shape}")
        return _solution(self._solver, rhs, trans.upper())

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(f"spgpu's factors have only shape, nnz and solve, and no {name}")


def splu(
    A: Any,
    permc_spec: str | None = None,
    diag_pivot_thresh: float | None = None,
    relax: int | None = None,
    panel_size: int | None = None,
    options: dict[str, Any] | None = None,
) -> SuperLU:
    """Factors A once, for any number of solves. It raises a RuntimeError if A is singular."""
    tuning = {"diag_pivot_thresh": diag_pivot_thresh, "relax": relax, "panel_size": panel_size}
    if given := [name for name, value in tuning.items() if value is not None] + list(options or {}):
        raise ValueError(f"{given[0]} tunes SuperLU, and has no meaning here; leave it out")
    matrix = _square(A)
    try:
        return SuperLU(_factor(matrix, permc_spec))
    except np.linalg.LinAlgError as error:
        raise RuntimeError(f"Factor is exactly singular: {error}") from None


def factorized(A: Any) -> Callable[[Any], Any]:
    """A function that solves with the factors of A."""
    return splu(A).solve


def spsolve_triangular(
    A: Any,
    b: Any,
    lower: bool = True,
    overwrite_A: bool = False,
    overwrite_b: bool = False,
    unit_diagonal: bool = False,
) -> Any:
    """Solves with one triangle of A. It never needs to overwrite A or b."""
    given = block_of(b)
    matrix = _square(A, value_type(given.dtype))
    given.require_rows("b", matrix.shape[0])
    try:
        return solve_triangular(matrix, b, lower, unit_diagonal=unit_diagonal)
    except ValueError as error:
        raise np.linalg.LinAlgError(f"A is singular: {error}") from None
