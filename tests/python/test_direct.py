"""The direct solver beside SciPy's, and batches."""

import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse as sp
import scipy.sparse.linalg

import spgpu
from libraries import convection, random_values, residual_of

# These two are graphs, whose factors take long and whose matrices are singular.
LEFT_OUT = ("dblp", "usroads")


def real_systems():
    if "SPGPU_TEST_DATA" not in os.environ:
        return [pytest.param(None, marks=pytest.mark.skip(reason="SPGPU_TEST_DATA is not set"))]
    data = Path(os.environ["SPGPU_TEST_DATA"])
    return [
        pytest.param(path, id=path.name)
        for folder in ("matrices", "solver-cases", "fault-cases")
        for path in sorted(data.glob(f"{folder}/*.mtx*"))
        if not path.name.endswith(("_b.mtx", "_x.mtx")) and not path.name.startswith(LEFT_OUT)
    ]


@pytest.mark.parametrize("path", real_systems())
def test_real_systems_are_solved_as_accurately_as_by_splu(path, rng):
    a = sp.csc_array(scipy.io.mmread(path)) * 1.0
    if a.shape[0] != a.shape[1]:
        pytest.skip("it is not square")
    x = rng.standard_normal(a.shape[0])
    b = a @ x
    try:
        theirs = scipy.sparse.linalg.splu(a).solve(b)
    except RuntimeError:
        theirs = np.zeros_like(b)
    error = np.linalg.norm(theirs - x) / np.linalg.norm(x)
    try:
        solver = spgpu.Solver(a, preconditioner="direct")
    except ValueError as refusal:
        assert "singular" in str(refusal) and error > 1e-3
        return
    found = solver.solve(b).x
    assert residual_of(a, found, b) < 1e-13
    assert np.linalg.norm(found - x) / np.linalg.norm(x) <= 100 * max(error, 1e-16)


def varied(rng, a, count, dtype):
    return (a.data * (1 + 0.1 * random_values(rng, (count, a.nnz), dtype))).astype(dtype)


def test_a_batch(library, dtype, rng):
    a = sp.csr_array(convection(6))
    values, b = varied(rng, a, 30, dtype), random_values(rng, (30, 36), dtype)
    result = spgpu.solve_batch(
        library.sparse(a), library.array(values), library.array(b), device=library.device
    )
    x = library.back(result.x)
    assert (x.shape, x.dtype) == (b.shape, dtype)
    assert result.converged.all() and not result.message
    for k in range(30):
        system = sp.csr_array((values[k], a.indices, a.indptr))
        assert residual_of(system, x[k], b[k]) < 1000 * np.finfo(dtype).eps


def test_a_singular_system_spoils_no_other(rng):
    a = sp.coo_array(convection(4))
    values, b = varied(rng, a, 3, float), random_values(rng, (3, 16), float)
    values[1, a.row == 5] = 0
    with pytest.raises(spgpu.ConvergenceError, match="In system 1 ") as failure:
        spgpu.solve_batch(a, values, b)
    result = spgpu.solve_batch(a, values, b, check=False)
    assert result.stop.tolist() == ["converged", "singular", "converged"]
    assert result.converged.tolist() == [True, False, True] and np.isnan(result.x[1]).all()
    assert residual_of(sp.coo_array((values[2], a.coords)), result.x[2], b[2]) < 1e-14
    np.testing.assert_array_equal(failure.value.result.x, result.x)


def test_a_batch_checks_its_shapes(rng):
    a = sp.csr_array(convection(3))
    assert spgpu.solve_batch(a, np.empty((0, a.nnz)), np.empty((0, 9))).x.shape == (0, 9)
    with pytest.raises(ValueError, match=f"each system needs {a.nnz}"):
        spgpu.solve_batch(a, a.data, np.ones((1, 9)))
    with pytest.raises(ValueError, match=r"must have \(1, 9\)"):
        spgpu.solve_batch(a, [a.data], np.ones(9))


def test_a_batch_refuses_values_whose_order_is_in_doubt():
    unsorted = sp.csr_array(([1.0, 2.0, 3.0], [1, 0, 1], [0, 2, 3]))
    a = spgpu.Matrix(unsorted, updatable=True)
    np.testing.assert_allclose(spgpu.solve_batch(a, [unsorted.data], [[3.0, 3.0]]).x, 1)
    unsorted.sort_indices()
    with pytest.raises(ValueError, match="has since been sorted"):
        spgpu.solve_batch(a, [unsorted.data], [[3.0, 3.0]])
    with pytest.raises(ValueError, match="updatable=True"):
        spgpu.solve_batch(spgpu.Matrix(unsorted), [unsorted.data], [[3.0, 3.0]])
