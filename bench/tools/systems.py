"""Linear systems on the GPU, and the time of solving them through Python."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cupy
import cupyx.scipy.sparse as sparse
import scipy.io

import spgpu

HINTS = {"coordinates": "coordinates", "modes": "near_null_space"}


@dataclass
class System:
    a: Any
    b: Any
    hints: dict[str, Any] = field(default_factory=dict)

    def solver(self, **options: Any) -> spgpu.Solver:
        return spgpu.Solver(spgpu.Matrix(self.a, **self.hints), **options)


def read_system(name: str) -> System:
    """From NAME.mtx and the files beside it. Without one for b, that is all ones."""

    def beside(part: str) -> Any:
        path = Path(f"{name}_{part}.mtx")
        return cupy.asarray(scipy.io.mmread(path)) if path.exists() else None

    a = sparse.coo_matrix(scipy.io.mmread(f"{name}.mtx")).tocsr()
    b = beside("b")
    hints = {hint: array for part, hint in HINTS.items() if (array := beside(part)) is not None}
    return System(a, cupy.ones(a.shape[0]) if b is None else b.ravel().astype(a.dtype), hints)


@contextmanager
def timing(record: dict[str, Any]) -> Iterator[None]:
    """Adds the time of the body to the record's microseconds."""
    cupy.cuda.runtime.deviceSynchronize()
    start = time.perf_counter()
    yield
    cupy.cuda.runtime.deviceSynchronize()
    record["microseconds"] = record.get("microseconds", 0) + round(
        1e6 * (time.perf_counter() - start)
    )
