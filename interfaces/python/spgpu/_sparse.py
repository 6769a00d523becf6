"""Sparse matrices, whichever library they come from."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._arrays import Block, wait_for
from ._devices import HOST
from ._kinds import block_of, is_from, require_untracked
from ._options import CODES, DType


@dataclass
class Entries:
    """CSR or COO arrays."""

    shape: tuple[int, ...]
    is_csr: bool
    rows: Block  #: Offsets or indices.
    columns: Block
    values: Block

    def __post_init__(self) -> None:
        if len(self.shape) != 2 or len(self.values.shape) != 1:
            raise ValueError(f"a matrix has two dimensions, but this has the shape {self.shape}")
        wanted = (self.shape[0] + 1,) if self.is_csr else self.values.shape
        if self.rows.shape != wanted or self.columns.shape != self.values.shape:
            raise ValueError(
                "the arrays of this sparse matrix do not have the lengths that it needs"
            )
        if not self.rows.kind.device == self.columns.kind.device == self.values.kind.device:
            raise ValueError("the arrays of this sparse matrix are on different devices")

    def create(self, device: int, dtype: DType, options: str) -> _core.Matrix:
        is_narrow = [block.dtype == np.int32 for block in (self.rows, self.columns)]
        if not self.is_csr:
            is_narrow = [all(is_narrow)] * 2
        bits = [32 if narrow else 64 for narrow in is_narrow]
        rows = self.rows.dense(np.dtype(f"int{bits[0]}"))
        columns = self.columns.dense(np.dtype(f"int{bits[1]}"))
        values = self.values.dense(dtype)
        stream = values.kind.stream()[0] if values.kind.device == device else 0
        if values.kind.device != device:
            wait_for(values.kind)
        return _core.Matrix.create(
            device,
            stream,
            CODES[dtype],
            self.shape[0],
            self.shape[1],
            values.shape[0],
            self.is_csr,
            bits[0],
            rows.address,
            bits[1],
            columns.address,
            values.address,
            options,
        )


def entries_from(shape: Any, is_csr: bool, rows: Any, columns: Any, values: Any) -> Entries:
    return Entries(tuple(shape), is_csr, block_of(rows), block_of(columns), block_of(values))


def is_tensor(given: Any) -> bool:
    return is_from("torch", "Tensor", type(given))


def _is_sparse_tensor(given: Any) -> bool:
    return is_tensor(given) and given.layout != sys.modules["torch"].strided


def is_sparse(given: Any) -> bool:
    return hasattr(given, "tocoo") or _is_sparse_tensor(given)


def _entries_of_tensor(a: Any) -> Entries:
    torch = sys.modules["torch"]
    require_untracked(torch, a)
    if a.ndim != 2 or a.dense_dim() != 0:
        raise ValueError(f"a matrix has two sparse dimensions, but this has the shape {a.shape}")
    if a.layout == torch.sparse_csr:
        return entries_from(a.shape, True, a.crow_indices(), a.col_indices(), a.values())
    # Unlike indices() and values(), these two need no coalescing, and keep the caller's order.
    a = a if a.layout == torch.sparse_coo else a.to_sparse_coo()
    return entries_from(a.shape, False, a._indices()[0], a._indices()[1], a._values())


def entries_of(a: Any) -> Entries:
    if _is_sparse_tensor(a):
        return _entries_of_tensor(a)
    if not is_sparse(a):
        dense = block_of(a)
        if dense.kind.device != HOST or len(dense.shape) != 2:
            raise TypeError(
                "a matrix must be a sparse one of SciPy, CuPy or PyTorch, or a 2-D array on the "
                f"host, not this {type(a).__name__}"
            )
        array = np.asarray(dense.array)
        rows, columns = np.nonzero(array)
        return entries_from(array.shape, False, rows, columns, array[rows, columns])
    if a.format == "csr":
        return entries_from(a.shape, True, a.indptr, a.indices[: a.nnz], a.data[: a.nnz])
    coo = a.tocoo()
    return entries_from(a.shape, False, coo.row, coo.col, coo.data)
