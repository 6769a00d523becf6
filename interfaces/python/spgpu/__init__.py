"""Sparse products, solvers, multigrid and eigenvalues on a GPU, or else on the host.

    result = spgpu.solve(a, b)          # a from SciPy, CuPy or PyTorch; the answer is result.x
    A = spgpu.Matrix(a)                 # prepared once, for products: A @ x
    values, vectors = spgpu.eigen(A, 8)

spgpu.linalg has SciPy's iterative solvers, with their signatures.
"""

from . import _core, linalg
from ._batch import BatchResult, solve_batch
from ._devices import Device, device
from ._eigen import eigen
from ._files import read, read_array, write
from ._matrix import Matrix, solve_triangular
from ._operators import Operator
from ._preconditioner import Preconditioner
from ._results import ConvergenceError, Progress, Result
from ._solver import Solver, solve

__version__ = _core.version
__all__ = [
    "BatchResult",
    "ConvergenceError",
    "Device",
    "Matrix",
    "Operator",
    "Preconditioner",
    "Progress",
    "Result",
    "Solver",
    "device",
    "eigen",
    "linalg",
    "read",
    "read_array",
    "solve",
    "solve_batch",
    "solve_triangular",
    "write",
]
