"""Times batches of small systems beside PyTorch's dense solver, and prints JSON."""

import json

import cupy
import cupyx.scipy.sparse as sparse
import torch

import spgpu
from python_cost import microseconds_of
from runs import Record


def time_batch(count: int, points: int) -> Record:
    """Of so many different, unsymmetric five-point systems on a square grid."""
    line = sparse.diags([-1.3, 2.2, -0.7], [-1, 0, 1], shape=(points, points), format="csr")
    one = sparse.identity(points, format="csr")
    a = sparse.kron(one, line, "csr") + sparse.kron(line, one, "csr")
    random = cupy.random.default_rng(1)
    values = a.data * random.uniform(0.9, 1.1, (count, a.nnz))
    b = random.uniform(1, 2, (count, points**2))

    entries = a.tocoo()
    dense = cupy.zeros((count, *a.shape))
    dense[:, entries.row, entries.col] = values
    matrices, sides = torch.from_dlpack(dense), torch.from_dlpack(b)
    expected = cupy.from_dlpack(torch.linalg.solve(matrices, sides))
    cupy.testing.assert_allclose(spgpu.solve_batch(a, values, b).x, expected, rtol=1e-10)
    return {
        "systems": count,
        "points": points,
        "microseconds": microseconds_of(lambda: spgpu.solve_batch(a, values, b), 1),
        "torch_microseconds": microseconds_of(lambda: torch.linalg.solve(matrices, sides), 1),
    }


if __name__ == "__main__":
    batches = [time_batch(20000, 8), time_batch(2000, 30)]
    document = {"device": spgpu.device().name, "torch": torch.__version__, "batches": batches}
    print(json.dumps(document, indent=1))
