"""The prepared matrix."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np

from . import _core
from ._arrays import Block
from ._devices import HOST, name_of, number_of
from ._kinds import as_array, block_of, on_host
from ._options import DTYPES, DType, named_type, value_type, words_of
from ._order import ValueOrder
from ._sparse import entries_from, entries_of, is_sparse
from ._stored import OP_C, OP_N, OP_T, Stored

HINTS = ("coordinates", "near_null_space", "null_space", "constraint_rows")
_CREATION = (
    *("device", "dtype", "format", "hack", "updatable", "storage"),
    *("symmetry", "compression", "clustering"),
)


class Matrix:
    """A sparse matrix, prepared on a device for products and solves.

    a is a sparse array or matrix of SciPy or CuPy, a sparse tensor of PyTorch, or another Matrix.
    It is copied. Duplicate entries are summed, and integers become float64.

    device is "auto", "host" or a GPU's number. By default a matrix that is on a GPU stays there,
    and any other goes to the current GPU if there is one.

    coordinates, near_null_space, null_space and constraint_rows tell solvers about the unknowns.
    Any other keyword is one of the library's options, such as updatable=True or storage="fp32".
    """

    __array_ufunc__ = None  # So that array @ A comes here.

    shape: tuple[int, int]
    dtype: DType
    _stored: Stored
    _op: int

    def __init__(
        self, a: Any, *, device: int | str | None = None, dtype: Any = None, **options: Any
    ) -> None:
        hints = {name: options.pop(name, None) for name in HINTS}
        words = words_of(options)
        if isinstance(a, Matrix):
            number = a.device if device is None else number_of(device, HOST)
            stored = a._plain().converted(number, named_type(dtype or a.dtype), words)
        else:
            entries = entries_of(a)
            kind = entries.values.kind
            wanted = value_type(entries.values.dtype) if dtype is None else named_type(dtype)
            core = entries.create(number_of(device, kind.device), wanted, words)
            stored = Stored(core, kind, entries.values.shape[0])
            if "updatable=yes" in words:
                stored.order = ValueOrder(entries, a)
        stored.is_updatable = "updatable=yes" in words
        stored.set_hints(hints)
        self._show(stored, OP_N)

    def _show(self, stored: Stored, op: int) -> Matrix:
        core = stored.core
        self._stored = stored
        self._op = op
        self.shape = (core.rows, core.cols) if op == OP_N else (core.cols, core.rows)
        self.dtype = DTYPES[core.type]
        return self

    @staticmethod
    def _of(stored: Stored, op: int = OP_N) -> Matrix:
        return object.__new__(Matrix)._show(stored, op)

    def _result(self, core: _core.Matrix) -> Stored:
        return Stored(core, self._stored.kind, core.entries)

    def _plain(self) -> Stored:
        """For calls that take no operation, a transpose is stored as a matrix of its own."""
        return self._stored if self._op == OP_N else self._stored.copied(self._op)

    def _promoted(self, *dtypes: DType) -> Matrix:
        dtype = value_type(self.dtype, *dtypes)
        if dtype == self.dtype:
            return self
        stored = self._stored
        copy = stored.promoted.get(dtype) or stored.converted(self.device, dtype)
        stored.promoted[dtype] = copy
        return Matrix._of(copy, self._op)

    def _turned(self, op: int) -> Matrix:
        op = op if self.dtype.kind == "c" else OP_T
        if self._op in (OP_N, op):
            return Matrix._of(self._stored, op - self._op)
        return Matrix._of(self._plain(), op)

    @property
    def T(self) -> Matrix:
        """The transpose, which shares this one's values."""
        return self._turned(OP_T)

    @property
    def H(self) -> Matrix:
        """The conjugate transpose, likewise."""
        return self._turned(OP_C)

    @property
    def nnz(self) -> int:
        """The stored entries."""
        return self._stored.core.entries

    @property
    def device(self) -> int:
        """The GPU's number, or -1 for the host."""
        return self._stored.core.device

    @property
    def format(self) -> str:
        """The name of the layout that it is stored in."""
        return self._stored.core.format()[0]

    def __repr__(self) -> str:
        return (
            f"<spgpu.Matrix of {self.dtype}, {self.shape[0]} by {self.shape[1]}, with {self.nnz} "
            f"entries as {self.format} on {name_of(self.device)}>"
        )

    def __reduce__(self) -> Any:
        raise TypeError("a Matrix cannot be pickled; send A.to_scipy(), or copy it with Matrix(A)")

    def dot(self, x: Any, out: Any = None) -> Any:
        """A @ x. For a vector or a block, the result has the kind and the order of x.

        It goes into out if that is given, which must be contiguous, and must not overlap x.
        """
        if out is None and (isinstance(x, Matrix) or is_sparse(x)):
            a, b = self._beside(x)
            return Matrix._of(a._result(a._stored.core.product(a._op, b._stored.core, b._op)))
        given = block_of(x)
        if given.dtype != self.dtype and (wider := self._promoted(given.dtype)) is not self:
            return wider.dot(x, out)
        given.require_rows("x", self.shape[1])
        shape = self.shape[:1] + given.shape[1:]
        if out is None:
            source = given.dense(self.dtype)
            target = source.kind.empty(shape, self.dtype, source.order)
        elif not hasattr(out, "__dlpack__"):
            raise TypeError(f"out must be an array, not this {type(out).__name__}")
        else:
            target = block_of(out)
            source = given.dense(self.dtype, target.order)
            _require_output(target, shape, source)
        transfer = self._stored.transfer(source.kind)
        self._stored.core.multiply(
            transfer.stream,
            self._op,
            source.order == "C",
            source.count,
            transfer.lend(source),
            transfer.lend(target, False, True),
        )
        transfer.finish()
        if out is None:
            return target.give()
        target.kind.mark_written(out)
        return out

    def matvec(self, x: Any) -> Any:
        """A @ x. With rmatvec, it lets SciPy and CuPy take this as a linear operator."""
        return self.dot(x)

    def rmatvec(self, x: Any) -> Any:
        """A.H @ x."""
        return self.H.dot(x)

    def __matmul__(self, other: Any) -> Any:
        return self.dot(other)

    def __rmatmul__(self, other: Any) -> Any:
        if is_sparse(other):
            return Matrix(other, device=self.device) @ self
        shape = block_of(other).shape
        if shape[-1:] != self.shape[:1] or len(shape) > 2:
            raise ValueError(f"x has the shape {shape}, but must have {self.shape[0]} columns")
        return self.T.dot(other) if len(shape) == 1 else self.T.dot(as_array(other).T).T

    def _beside(self, other: Any) -> tuple[Matrix, Matrix]:
        b = other if isinstance(other, Matrix) else Matrix(other, device=self.device)
        return self._promoted(b.dtype), b._promoted(self.dtype)

    def _sum(self, alpha: complex, other: Any, beta: complex) -> Matrix:
        if not isinstance(other, Matrix) and not is_sparse(other):
            return NotImplemented  # type: ignore[no-any-return]
        a, b = self._beside(other)
        core = a._stored.core.sum(alpha, a._op, b._stored.core, beta, b._op)
        return Matrix._of(a._result(core))

    def __add__(self, other: Any) -> Matrix:
        return self._sum(1, other, 1)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Matrix:
        return self._sum(1, other, -1)

    def __rsub__(self, other: Any) -> Matrix:
        return self._sum(-1, other, 1)

    def __mul__(self, factor: complex) -> Matrix:
        """By a number."""
        if not isinstance(factor, numbers.Complex):
            raise TypeError("* scales a Matrix by a number; the matrix product is @")
        a = self if isinstance(factor, numbers.Real) else self._promoted(np.dtype(np.complex64))
        return a._sum(complex(factor), a, 0)

    __rmul__ = __mul__

    def __truediv__(self, divisor: complex) -> Matrix:
        return self * (1 / divisor)

    def __neg__(self) -> Matrix:
        return self * -1

    def set_values(self, values: Any) -> None:
        """New values for the old pattern. It needs updatable=True.

        values is a sparse matrix of any format and order, with no entry outside the pattern. Or it
        is an array in the order of the data that the matrix was made from: a.data for CSR, CSC and
        COO, and else a.tocoo().data. If it came from a file or from another Matrix, the order is
        that of to_scipy().data. Transposes, solvers and preconditioners follow the new values.
        """
        stored = self._stored
        if self._op != OP_N or stored.source is not None:
            raise ValueError("give new values to the matrix itself; its transposes follow")
        if isinstance(values, Matrix):
            values = values.to_scipy()
        elif stored.order is not None and not is_sparse(values):
            values = stored.order.resolve(values)
        if is_sparse(values):
            stored.order = stored.order or ValueOrder(stored.entries())
            return stored.set_values(stored.order.values_of(values, self.shape, self.dtype))
        block = block_of(values).dense(self.dtype)
        if block.shape != (stored.value_count,):
            raise ValueError(
                f"values has the shape {block.shape}, but the matrix was made from "
                f"{stored.value_count} values"
            )
        stored.set_values(block)

    def to_scipy(self) -> Any:
        """A copy, as SciPy's csr_array with sorted columns."""
        import scipy.sparse

        offsets, columns, values = self._plain().export()
        if self.nnz < 2**31:
            offsets = offsets.astype(np.int32)
        return scipy.sparse.csr_array((values, columns, offsets), shape=self.shape)


def _require_output(out: Block, shape: tuple[int, ...], x: Block) -> None:
    if type(out.kind) is not type(x.kind) or out.kind.device != x.kind.device:
        raise TypeError("out must be of the same library and device as x")
    if out.shape != shape or out.dtype != x.dtype or not out.order:
        raise ValueError(f"out must be a contiguous array of {x.dtype} with the shape {shape}")
    if isinstance(out.array, np.ndarray) and not out.array.flags.writeable:
        raise ValueError("out is read-only")
    if out.address < x.address + x.size and x.address < out.address + out.size:
        raise ValueError("out overlaps x")


def _taken(options: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := options.pop(name, None)) is not None}


def as_matrix(a: Any, options: dict[str, Any], *dtypes: DType) -> Matrix:
    """Takes a matrix's keywords out of the options. Its type also holds those dtypes.

    The keywords never change a caller's Matrix. They go to a copy, which follows its values.
    """
    hints, creation = _taken(options, HINTS), _taken(options, _CREATION)
    if not isinstance(a, Matrix):
        matrix = Matrix(a, **creation)
    elif creation:
        source = a._plain()
        matrix = Matrix(Matrix._of(source), **{"updatable": source.is_updatable, **creation})
        matrix._stored.follow(source)
    else:
        matrix = Matrix._of(a._stored.copied(a._op)) if hints else a
    if "dtype" not in creation:
        matrix = matrix._promoted(*dtypes)
    matrix._stored.set_hints(hints)
    return matrix


def diagonal_matrix(diagonal: Any, device: int) -> Matrix:
    values = on_host(diagonal, value_type(block_of(diagonal).dtype))
    rows = np.arange(values.shape[0])
    entries = entries_from(values.shape * 2, False, rows, rows, values.array)
    return Matrix._of(Stored(entries.create(device, values.dtype, ""), values.kind, rows.size))


def solve_triangular(a: Any, b: Any, lower: bool = True, *, unit_diagonal: bool = False) -> Any:
    """Solves with the lower or the upper triangle of a, and ignores the other.

    b is a vector or a block. A Matrix keeps its analysis for the next solve.
    """
    given = block_of(b)
    matrix = as_matrix(a, {}, given.dtype)
    given.require_rows("b", matrix.shape[0])
    source = given.dense(matrix.dtype, "F")
    x = source.kind.empty(source.shape, matrix.dtype, "F")
    transfer = matrix._stored.transfer(source.kind)
    matrix._stored.core.solve_triangle(
        transfer.stream,
        matrix._op,
        bool(lower) == (matrix._op == OP_N),
        bool(unit_diagonal),
        source.count,
        transfer.lend(source),
        transfer.lend(x, False, True),
    )
    transfer.finish()
    return x.give()
