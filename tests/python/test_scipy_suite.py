"""SciPy's own tests of its direct solvers, from its installed package, on ours."""

import pytest

import spgpu

theirs = pytest.importorskip("scipy.sparse.linalg._dsolve.tests.test_linsolve")

TestFactorized = theirs.TestFactorized
TestLinsolve = theirs.TestLinsolve
TestSplu = theirs.TestSplu
TestSpsolveTriangular = theirs.TestSpsolveTriangular

# The manual lists it among the differences.
READ_THE_FACTORS = {"test_lu_attr", "test_lu_refcount", "test_splu_perm"}


@pytest.fixture(autouse=True)
def ours(request, monkeypatch):
    test = request.node.originalname
    if test in READ_THE_FACTORS:
        pytest.skip("our factors cannot be read")
    if "spilu" in test:
        pytest.skip("it is not of our functions")
    for name in "spsolve", "splu", "factorized", "spsolve_triangular":
        monkeypatch.setattr(theirs, name, getattr(spgpu.linalg, name))
