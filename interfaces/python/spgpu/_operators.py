"""Matrices and preconditioners that are a caller's functions."""

import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._arrays import Kind
from ._kinds import block_of
from ._matrix import Matrix
from ._options import DType, named_type, value_type
from ._sparse import is_sparse

Function = Callable[[Any], Any]
Apply = Callable[[int, int, int, int, int], None]


class Operator:
    """A square matrix that is known only by its products: function(x) returns A @ x for a vector.

    x is of the same library as the right-hand side, or for eigen as the array `like`.
    SciPy's and CuPy's LinearOperator serve in the same way.
    """

    def __init__(
        self, function: Function, rows: int, dtype: Any = float, *, like: Any = None
    ) -> None:
        self.matvec = function
        self.shape = (operator.index(rows),) * 2
        self.dtype = named_type(dtype)
        self._kind = block_of(() if like is None else like).kind


def is_operator(a: Any) -> bool:
    return not isinstance(a, Matrix) and (hasattr(a, "matvec") or callable(a))


def as_operator(a: Any, like: Any = None) -> Operator:
    """A plain function takes its size and type from the array `like`."""
    if isinstance(a, Operator):
        return a
    dtypes = [] if like is None else [block_of(like).dtype]
    if hasattr(a, "shape"):
        if len(a.shape) != 2 or a.shape[0] != a.shape[1]:
            raise ValueError(f"an operator must be square, but this has the shape {a.shape}")
        own = np.dtype(getattr(a, "dtype", None) or float)
        if like is None and type(a).__module__.startswith("cupyx"):
            like = sys.modules["cupy"].empty(0)
        return Operator(a.matvec, a.shape[0], value_type(own, *dtypes), like=like)
    if like is None or not block_of(like).shape:
        raise TypeError("a function has no size; pass spgpu.Operator(function, rows, dtype)")
    return Operator(
        getattr(a, "matvec", a), block_of(like).shape[0], value_type(*dtypes), like=like
    )


def function_of(m: Any, device: int) -> Function:
    """An operator's, or the product with a matrix of any kind."""
    if hasattr(m, "matvec") or callable(m):
        return getattr(m, "matvec", m)  # type: ignore[no-any-return]
    if is_sparse(m):
        return Matrix(m, device=device).dot
    if not hasattr(m, "__matmul__"):
        raise TypeError(
            "a preconditioner must be a name, None, a function or a matrix, not this "
            f"{type(m).__name__}; of a factorisation, pass its method solve"
        )
    dense = np.asarray(m) if isinstance(m, np.matrix) else m
    return lambda x: dense @ x


def applier_of(
    function: Function | None, kind: Kind, device: int, rows: int, dtype: DType
) -> Apply | None:
    """As the library calls it. The function gets copies, so it may keep or change them."""
    if function is None:
        return None
    stream = kind.stream()[0]

    def apply(count: int, x: int, x_pitch: int, y: int, y_pitch: int) -> None:
        for column in range(count):
            given = kind.empty((rows,), dtype, "F")
            source = x + column * x_pitch * dtype.itemsize
            _core.copy(device, stream, given.address, source, given.size)
            result = block_of(function(given.give()))
            if result.shape not in ((rows,), (rows, 1)):
                raise ValueError(f"the function gave the shape {result.shape} for {rows} rows")
            result = result.dense(dtype)
            own_stream = result.kind.stream()[0] if result.kind.device == device else stream
            target = y + column * y_pitch * dtype.itemsize
            _core.copy(device, own_stream, target, result.address, result.size)

    return apply
