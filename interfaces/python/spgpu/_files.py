"""Matrices and dense blocks in files."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._devices import HOST, number_of
from ._kinds import NUMPY, block_of, on_host
from ._matrix import HINTS, Matrix, as_matrix
from ._options import CODES, DType, named_type, value_type, words_of
from ._sparse import is_sparse
from ._stored import Stored

Path = str | bytes | os.PathLike[str]
_Contents = TypeVar("_Contents")


def _encoded(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("the path has a null byte")
    return b"./-" if name == b"-" else name  # The library would take it for a standard stream.


def _read(path: Path, dtype: Any, read_as: Callable[[DType, bytes], _Contents]) -> _Contents:
    os.stat(path)  # For Python's own FileNotFoundError.
    if dtype is not None:
        return read_as(named_type(dtype), _encoded(path))
    try:
        return read_as(np.dtype(np.float64), _encoded(path))
    except ValueError as error:
        if "complex" not in str(error):
            raise
    return read_as(np.dtype(np.complex128), _encoded(path))


def read(
    path: Path, *, device: int | str | None = None, dtype: Any = None, **options: Any
) -> Matrix:
    """The matrix in a file, in double precision unless dtype says otherwise.

    The keywords are those of Matrix, and petsc_matrix and petsc_values for what a PETSc file does
    not say.
    """
    hints = {name: options.pop(name, None) for name in HINTS}
    number, words = number_of(device, HOST), words_of(options)
    core = _read(path, dtype, lambda own, name: _core.Matrix.read(number, CODES[own], name, words))
    stored = Stored(core, NUMPY, core.entries, "updatable=yes" in words)
    stored.set_hints(hints)
    return Matrix._of(stored)


def read_array(path: Path, *, dtype: Any = None, **options: Any) -> Any:
    """The vector or the block in a file, as a NumPy array.

    One column or row gives a vector. Of a Harwell-Boeing or PETSc file that holds a system, it
    gives the right-hand sides. The other keywords are those of read that are about the file.
    """

    def read_as(own: DType, name: bytes) -> Any:
        rows, cols, values = _core.read_array(CODES[own], name, words_of(options))
        shape = (rows * cols,) if 1 in (rows, cols) else (rows, cols)
        return np.frombuffer(values, own).reshape(shape, order="F")

    return _read(path, dtype, read_as)


def write(path: Path, a: Any) -> None:
    """Writes a sparse matrix, a vector or a block as Matrix Market, which reads back to the bit."""
    if isinstance(a, Matrix) or is_sparse(a):
        options = {} if isinstance(a, Matrix) else {"device": "host", "format": "csr"}
        return as_matrix(a, options)._plain().core.write(_encoded(path))
    block = on_host(a, value_type(block_of(a).dtype))
    block.require_rows("the array", block.shape[0] if block.shape else 1)
    _core.write_array(
        CODES[block.dtype], block.shape[0], block.count, block.address, _encoded(path)
    )
