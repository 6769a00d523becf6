"""SciPy's solvers, with its signatures, on the GPU.

    from spgpu.linalg import cg     # in place of: from scipy.sparse.linalg import cg

The iterative ones return x and info. info is 0 on convergence, the number of iterations if the
tolerance was missed, and -1 after a breakdown. Convergence means the true residual:
norm(b - A @ x) <= max(rtol * norm(b), atol). Where single precision cannot reach the default rtol,
an x that is right to 1% will do. A callback makes the GPU wait in every iteration.
"""

import sys
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ._arrays import Block, Transfer
from ._factors import SuperLU, factorized, splu, spsolve, spsolve_triangular
from ._kinds import NUMPY, block_of, on_host
from ._matrix import as_matrix, diagonal_matrix
from ._operators import Operator, as_operator, function_of, is_operator
from ._options import value_type
from ._results import Result
from ._solver import Solver, solver_for

__all__ = [
    "SuperLU",
    "bicgstab",
    "cg",
    "factorized",
    "gmres",
    "minres",
    "splu",
    "spsolve",
    "spsolve_triangular",
]

_Callback = Callable[[Any], object]
_RTOL = 1e-5
_MOST_ITERATIONS = 2**31 - 1
_LONGEST_CYCLE = 2000
_AT_LIMIT = ("iterations", "stagnation")


def _tolerances(a: Any, b: Any, rtol: float, atol: Any) -> dict[str, float]:
    if atol is None or atol == "legacy" or atol < 0:
        raise ValueError(f"atol is {atol!r}, but must be a number from 0 up")
    dtype = value_type(np.dtype(getattr(a, "dtype", None) or float), block_of(b).dtype)
    # In single precision SciPy's default is the library's, which accepts what rounding allows.
    if rtol is _RTOL and dtype.char in "fF":
        return {"atol": float(atol)}
    return {"rtol": min(float(rtol), sys.float_info.max), "atol": float(atol)}


class _System:
    """One of SciPy's solves, with its x."""

    def __init__(self, a: Any, b: Any, x0: Any, m: Any, most: int, **options: Any) -> None:
        self.most = options["max_iterations"] = min(most, _MOST_ITERATIONS)
        given = block_of(b)
        if given.count != 1 or not given.shape:
            raise ValueError(f"b has the shape {given.shape}, but must be one column")
        self.solver: Solver = solver_for(a, b, {"preconditioner": m, **options})
        given.require_rows("b", self.solver.shape[0])
        self.rows = given.shape[0]
        self.is_monotonic = options["method"] == "gmres"
        self.b = given.dense(self.solver.dtype, "F")
        self.x = self.new_vector()
        if isinstance(x0, str):
            if x0 != "Mb":
                raise ValueError(f"x0 is {x0!r}, but must be an array or 'Mb'")
            x0 = b if m is None else function_of(m, self.solver.device)(b)
        if x0 is None:
            self.x.kind.assign(self.x.array, 0)
        elif (guess := block_of(x0)).shape in ((self.rows,), (self.rows, 1)):
            if guess.dtype.kind == "c" and self.x.dtype.kind != "c":
                # As in SciPy, NumPy warns that it drops the imaginary part.
                guess = NUMPY.describe(on_host(x0, guess.dtype).array.astype(self.x.dtype))
            guess.copy_to(self.x)
        else:
            raise ValueError(f"x0 has the shape {guess.shape}, but the matrix has {self.rows} rows")

    def new_vector(self) -> Block:
        return self.b.kind.empty((self.rows,), self.solver.dtype, "F")

    def iterate(self) -> Any:
        """During a solve."""
        copy = self.new_vector()
        transfer = Transfer(copy.kind, self.solver.device)
        self.solver._core.copy_iterate(transfer.lend(copy, False, True))
        transfer.finish()
        return copy.give()

    def run(self, hear: _Callback | None) -> Result:
        """At the limit x is the last iterate, as in SciPy, and not the one of least residual.

        CG's residual can stay above the guess's for many iterations, while its error falls.
        """
        last = []

        def listen(_column: int, iteration: int, residual: float) -> bool:
            if hear is not None and iteration > 0:
                hear(np.finfo(self.x.dtype).dtype.type(residual))
            if iteration == self.most and not self.is_monotonic:
                last.append(self.iterate())
            return False

        result = self.solver._run(self.b, self.x, listen)
        return replace(result, x=last[0]) if last and result.stop in _AT_LIMIT else result


def _rows_of(b: Any) -> int:
    return max(block_of(b).shape[:1] or [1])


def _info_of(result: Result, iterations: int) -> int:
    if result.converged:
        return 0
    return max(iterations, 1) if result.stop in _AT_LIMIT else -1


def _solve(
    method: str,
    a: Any,
    b: Any,
    x0: Any,
    rtol: float,
    atol: float,
    maxiter: int | None,
    m: Any,
    callback: _Callback | None,
) -> tuple[Any, int]:
    most = (5 if method == "minres" else 10) * _rows_of(b) if maxiter is None else int(maxiter)
    options = {"method": method, "check_every": 1 if callback else None}
    system = _System(a, b, x0, m, most, **options, **_tolerances(a, b, rtol, atol))
    result = system.run(None if callback is None else lambda _residual: callback(system.iterate()))
    return result.x, _info_of(result, result.iterations)


def cg(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = _RTOL,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: _Callback | None = None,
) -> tuple[Any, int]:
    """Conjugate gradients, for a Hermitian and definite A. callback gets each iterate."""
    return _solve("cg", A, b, x0, rtol, atol, maxiter, M, callback)


def bicgstab(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = _RTOL,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: _Callback | None = None,
) -> tuple[Any, int]:
    """BiCGStab, for any square A. callback gets each iterate."""
    return _solve("bicgstab", A, b, x0, rtol, atol, maxiter, M, callback)


def _shifted(a: Any, b: Any, shift: float) -> Any:
    if is_operator(a):
        given = as_operator(a, b)
        return Operator(lambda x: given.matvec(x) - shift * x, given.shape[0], given.dtype, like=b)
    matrix = as_matrix(a, {}, block_of(b).dtype)
    return matrix - diagonal_matrix(np.full(matrix.shape[0], shift, matrix.dtype), matrix.device)


def minres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = _RTOL,
    shift: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: _Callback | None = None,
    show: bool = False,
    check: bool = False,
) -> tuple[Any, int]:
    """MINRES for (A - shift * I) @ x = b, where A is Hermitian. callback gets each iterate.

    check raises a ValueError if A is not. show prints how the solve ended.
    """
    a = _shifted(A, b, shift) if shift != 0 else A
    if check:
        probe = solver_for(a, b, {"preconditioner": None, "max_iterations": 0})
        probe.solve(b, check=False)
        if probe.facts.get("hermitian") != "yes":
            raise ValueError("non-symmetric matrix")
    x, info = _solve("minres", a, b, x0, rtol, 0.0, maxiter, M, callback)
    if show:
        print(f"minres: {'converged' if info == 0 else f'stopped with info = {info}'}")
    return x, info


def gmres(
    A: Any,
    b: Any,
    x0: Any = None,
    *,
    rtol: float = _RTOL,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: Any = None,
    callback: _Callback | None = None,
    callback_type: str | None = None,
) -> tuple[Any, int]:
    """GMRES, restarted every 20 iterations by default. maxiter and info count those cycles.

    With callback_type="x", callback gets the iterate after each cycle. With "pr_norm" it gets the
    relative residual of each iteration. "legacy" does the same, but makes maxiter count iterations.
    """
    if callback_type not in (None, "x", "pr_norm", "legacy"):
        raise ValueError(f"Unknown callback_type: {callback_type!r}")
    if callback is not None and callback_type is None:
        warnings.warn(
            "give gmres a callback_type; it is 'legacy' now", DeprecationWarning, stacklevel=2
        )
    rows = _rows_of(b)
    cycle = min(20 if restart is None else int(restart), max(rows, 1), _LONGEST_CYCLE)
    most = 10 * rows if maxiter is None else int(maxiter)
    options = {"method": "gmres", "restart": cycle, **_tolerances(A, b, rtol, atol)}
    if callback is None or callback_type == "pr_norm":
        result = _System(A, b, x0, M, most * cycle, **options).run(callback)
        return result.x, _info_of(result, -(-result.iterations // cycle))
    if callback_type != "x":
        result = _System(A, b, x0, M, most, **options).run(callback)
        return result.x, _info_of(result, result.iterations)
    system = _System(A, b, x0, M, cycle if most > 0 else 0, **options)
    cycles = 0
    while True:
        result = system.run(None)
        cycles += 1
        if result.iterations > 0:
            copy = system.new_vector()
            system.x.copy_to(copy)
            callback(copy.give())
        if result.stop != "iterations" or cycles >= most:
            return result.x, _info_of(result, cycles)
