"""Times products and solves from Python on CuPy's arrays, and prints JSON.

usage: python_cost.py SPGPU
SPGPU is the command, whose benchmark times the same products through the C call.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median
from typing import Any

import cupy
import cupyx.scipy.sparse as sparse
import cupyx.scipy.sparse.linalg as cupy_linalg

import spgpu
from runs import Record

TOLERANCE = 1e-8


def poisson7(points: int) -> Any:
    """The command's problem of that name."""
    line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(points, points), format="csr")
    one = sparse.identity(points, format="csr")
    plane = sparse.kron(one, line, "csr") + sparse.kron(line, one, "csr")
    return sparse.kron(one, plane, "csr") + sparse.kron(line, sparse.identity(points**2), "csr")


def microseconds_of(work: Callable[[], object], calls: int) -> float:
    """Of one call among so many, by the host's clock: the median of five warm batches."""
    batches = []
    for _ in range(6):
        cupy.cuda.runtime.deviceSynchronize()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        cupy.cuda.runtime.deviceSynchronize()
        batches.append(1e6 * (time.perf_counter() - start) / calls)
    return round(median(batches[1:]), 2)


def time_product(command: str, points: int) -> Record:
    name = f"poisson7:{points}"
    flags = ["--json", "--no-peer", "--format", "auto", "--columns", "1"]
    (in_c,) = json.loads(subprocess.check_output([command, "bench", name, *flags]))["results"]
    a = poisson7(points)
    matrix, x = spgpu.Matrix(a), cupy.linspace(1, 2, a.shape[0])
    cupy.testing.assert_allclose(matrix @ x, a @ x, atol=1e-12)
    return {
        "matrix": name,
        "microseconds": microseconds_of(lambda: matrix @ x, 2000),
        "c_microseconds": in_c["microseconds"],
    }


def time_solve(points: int) -> Record:
    a = poisson7(points)
    b = cupy.ones(a.shape[0])
    solves: dict[str, Callable[[], Any]] = {
        "microseconds": lambda: spgpu.solve(a, b, rtol=TOLERANCE).x,
        "cupy_microseconds": lambda: cupy_linalg.cg(a, b, rtol=TOLERANCE)[0],
    }
    record: Record = {"matrix": f"poisson7:{points}"}
    for key, solve in solves.items():
        if not cupy.linalg.norm(b - a @ solve()) <= 2 * TOLERANCE * cupy.linalg.norm(b):
            raise ArithmeticError(f"the solve behind {key} has missed its tolerance")
        record[key] = microseconds_of(solve, 1)
    return record


def time_upload(points: int) -> Record:
    a = poisson7(points)
    on_host = a.get()
    return {
        "matrix": f"poisson7:{points}",
        "bytes": sum(array.nbytes for array in (a.data, a.indices, a.indptr)),
        "microseconds": microseconds_of(lambda: spgpu.Matrix(on_host, device=0), 1),
        "device_microseconds": microseconds_of(lambda: spgpu.Matrix(a), 1),
    }


def main() -> None:
    document = {
        "device": spgpu.device().name,
        "cupy": cupy.__version__,
        "products": [time_product(sys.argv[1], points) for points in (16, 200)],
        "solves": [time_solve(200)],
        "uploads": [time_upload(132)],
    }
    print(json.dumps(document, indent=1))


if __name__ == "__main__":
    main()
