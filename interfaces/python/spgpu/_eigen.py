"""Eigenvalues and eigenvectors."""

import operator
from typing import Any

import numpy as np

from . import _core
from ._arrays import Transfer
from ._devices import HOST, number_of
from ._kinds import NUMPY, block_of
from ._matrix import Matrix, as_matrix, diagonal_matrix
from ._operators import Function, applier_of, as_operator, function_of, is_operator
from ._options import CODES, DType, words_of
from ._preconditioner import attach, name_of
from ._results import ConvergenceError, Monitor, listener_of
from ._sparse import is_sparse


def _mass_matrix(mass: Any, device: int) -> Matrix:
    """A vector stands for a diagonal."""
    if isinstance(mass, Matrix):
        return mass
    if is_sparse(mass) or len(block_of(mass).shape) != 1:
        return Matrix(mass, device=device)
    return diagonal_matrix(mass, device)


class _Pencil:
    """Two matrices on one device, or two functions."""

    def __init__(self, a: Any, mass: Any, x0: Any, options: dict[str, Any]) -> None:
        self.cores: list[_core.Matrix | None] = [None, None]
        self.functions: list[Function | None] = [None, None]
        self.dtype: DType
        if is_operator(a):
            given = as_operator(a, x0)
            self.kind, self.rows, self.dtype = given._kind, given.shape[0], given.dtype
            self.device = number_of(options.pop("device", None), self.kind.device)
            self.functions[0] = given.matvec
        else:
            matrix = as_matrix(a, options, *([] if x0 is None else [block_of(x0).dtype]))
            self.device = matrix.device
            if mass is not None and not is_operator(mass):
                matrix, mass = matrix._beside(_mass_matrix(mass, self.device))
                self.cores[1] = mass._plain().core
            self.kind, self.rows, self.dtype = matrix._stored.kind, matrix.shape[0], matrix.dtype
            if mass is None or self.cores[1] is not None:
                self.cores[0] = matrix._plain().core
                return
            self.functions[0] = matrix.dot
        if mass is not None:
            own = mass if is_operator(mass) else _mass_matrix(mass, self.device)
            self.functions[1] = function_of(own, self.device)


def eigen(
    a: Any,
    count: int = 6,
    *,
    mass: Any = None,
    largest: bool = False,
    x0: Any = None,
    preconditioner: Any = "auto",
    monitor: Monitor | None = None,
    check: bool = True,
    **options: Any,
) -> tuple[Any, Any]:
    """The smallest or largest values of a @ x = value * mass @ x, and a column for each vector.

    a is Hermitian, and is given as to Solver. mass is positive definite; a vector stands for a
    diagonal. x0 holds up to count vectors to start from. The results are of its library, or else of
    that of a, and the vectors are orthonormal with respect to the mass.

    The other arguments are as for solve. rtol is relative to each value, and 1e-6 by default.
    """
    count = operator.index(count)
    pencil = _Pencil(a, mass, x0, options)
    device, rows, dtype = pencil.device, pencil.rows, pencil.dtype
    if not 0 <= count <= rows:
        raise ValueError(f"count is {count}, but must be from 0 to the {rows} rows of the matrix")
    start = None if x0 is None else block_of(x0)
    kind = start.kind if start else pencil.kind if pencil.kind.device in (device, HOST) else NUMPY
    vectors = kind.empty((rows, count), dtype, "F")
    if start is not None:
        start.require_rows("x0", rows)
        if start.count > count:
            raise ValueError(f"x0 has {start.count} columns, but count is {count}")
        start.copy_to(vectors)

    chosen = {"which": "largest" if largest else "smallest", **options}
    words = words_of({"preconditioner": name_of(preconditioner), **chosen})
    core_a, core_b = pencil.cores
    solver = _core.Eigensolver(device, CODES[dtype], rows, core_a, core_b, mass is not None, words)
    apply_a, apply_b, precondition = (
        applier_of(function, kind, device, rows, dtype)
        for function in (*pencil.functions, attach(solver, preconditioner, device, dtype))
    )
    found = NUMPY.empty((count,), np.finfo(dtype).dtype, "F")
    transfer = Transfer(kind, device)
    complaint, pairs = solver.solve(
        transfer.stream,
        count,
        found.address,
        transfer.lend(vectors, start is not None, True),
        0 if start is None else start.count,
        (apply_a, apply_b, precondition, listener_of(monitor)),
    )
    transfer.finish()
    values = kind.empty(found.shape, found.dtype, "F")
    found.copy_to(values)
    result = values.give(), vectors.give()
    if check and any(stop not in ("converged", "monitor") for stop, _, _ in pairs):
        raise ConvergenceError(complaint.partition(": ")[2], result)
    return result
