"""Preconditioners as objects."""

from typing import Any

from . import _core
from ._kinds import as_array, block_of
from ._matrix import Matrix, as_matrix
from ._operators import Function, function_of
from ._options import DType, Facts, facts_of, value_type, words_of
from ._stored import OP_C, OP_N


class Preconditioner:
    """An approximate inverse of a, built on its device. It also works as SciPy's and CuPy's M=.

    kind is "amg", "direct", "ilu", "ic", "jacobi", "block-jacobi", "chebyshev", "schur", "klu" or
    "auto".
    The keywords are its options, such as ilu_fill=1, and those of Matrix.
    """

    __array_ufunc__ = None

    def __init__(self, a: Any, kind: str = "auto", **options: Any) -> None:
        self._stored = as_matrix(a, options)._plain()
        self._core = _core.Preconditioner(
            self._stored.core, words_of({"preconditioner": kind, **options})
        )
        matrix = Matrix._of(self._stored)
        self.shape = matrix.shape
        self.dtype = matrix.dtype
        self.device = matrix.device

    @property
    def facts(self) -> Facts:
        """Its options, and what the set-up found: levels, bytes, setup_microseconds and more."""
        return facts_of(self._core.facts())

    def refresh(self) -> None:
        """Rebuilds it from its matrix's present values. Only refresh="manual" makes that needed."""
        self._stored.wait_for_readers()
        self._core.refresh()

    def matvec(self, r: Any) -> Any:
        """M @ r, for a vector or a block."""
        return self._apply(r, OP_N)

    def rmatvec(self, r: Any) -> Any:
        """The same with its conjugate transpose."""
        return self._apply(r, OP_C)

    __matmul__ = matvec

    def _apply(self, r: Any, op: int) -> Any:
        given = block_of(r)
        given.require_rows("r", self.shape[0])
        dtype = value_type(self.dtype, given.dtype)
        if dtype.kind != self.dtype.kind:
            r = as_array(r)
            return self._apply(r.real, op) + 1j * self._apply(r.imag, op)
        source = given.dense(self.dtype, "F")
        z = source.kind.empty(source.shape, self.dtype, "F")
        transfer = self._stored.transfer(source.kind)
        self._core.apply(
            transfer.stream, op, source.count, transfer.lend(source), transfer.lend(z, False, True)
        )
        transfer.finish()
        return z.dense(dtype).give()


def attach(
    solver: _core.Solver | _core.Eigensolver, m: Any, device: int, dtype: DType
) -> Function | None:
    """Gives it m, unless that is a name. Returns the function that it will then call, if any."""
    if m is None or isinstance(m, str):
        return None
    if isinstance(m, Preconditioner) and (m.device, m.dtype) == (device, dtype):
        solver.use_preconditioner(m._core)
        return None
    solver.use_preconditioner(None)
    return function_of(m, device)


def name_of(m: Any) -> str:
    """For the library's option."""
    return m if isinstance(m, str) else "none"
