import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp

import spgpu
from libraries import poisson, random_values

A = poisson(12)
SPECTRUM = np.linalg.eigvalsh(A.toarray())


def test_the_lowest_pairs_are_lapacks(library, dtype):
    values, vectors = map(library.back, spgpu.eigen(library.matrix(A.astype(dtype)), 5))
    assert (values.dtype, vectors.dtype) == (np.finfo(dtype).dtype, dtype)
    np.testing.assert_allclose(values, SPECTRUM[:5], 1e-4)
    np.testing.assert_allclose(A @ vectors, vectors * values, atol=1e-4)
    np.testing.assert_allclose(vectors.conj().T @ vectors, np.eye(5), atol=1e-5)


def test_the_largest_come_first():
    np.testing.assert_allclose(spgpu.eigen(A, 3, largest=True)[0], SPECTRUM[::-1][:3])


def test_a_mass_of_any_form(library, rng):
    diagonal = 2 + random_values(rng, 144, float)
    mass = sp.diags_array(diagonal).tocsr()
    expected = scipy.linalg.eigvalsh(A.toarray(), mass.toarray())[:4]
    ours = library.matrix(mass)
    for given in library.sparse(mass), ours, library.array(diagonal), ours.dot:
        values, vectors = map(library.back, spgpu.eigen(library.matrix(A), 4, mass=given))
        np.testing.assert_allclose(values, expected)
        np.testing.assert_allclose(vectors.T @ mass @ vectors, np.eye(4), atol=1e-10)


def test_an_operator_with_a_preconditioner():
    heard = []
    m = spgpu.Preconditioner(A, "ic")
    values, _ = spgpu.eigen(spgpu.Operator(A.dot, 144), 3, preconditioner=m, monitor=heard.append)
    np.testing.assert_allclose(values, SPECTRUM[:3])
    assert {progress.column for progress in heard} == {0, 1, 2}


def test_start_vectors_save_the_iterations(library):
    matrix = library.matrix(A)
    _, vectors = spgpu.eigen(matrix, 3, rtol=1e-10)
    values, _ = spgpu.eigen(matrix, 3, x0=vectors, max_iterations=1)
    np.testing.assert_allclose(library.back(values), SPECTRUM[:3])


def test_a_miss_cannot_pass_unnoticed():
    with pytest.raises(spgpu.ConvergenceError) as caught:
        spgpu.eigen(A, 3, max_iterations=2, preconditioner=None)
    assert np.all(caught.value.result[0] > SPECTRUM[:3])


def test_bad_problems_have_their_own_messages():
    with pytest.raises(ValueError, match="Hermitian|symmetric"):
        spgpu.eigen(sp.triu(A), 2)
    with pytest.raises(ValueError, match="positive definite"):
        spgpu.eigen(A, 2, mass=-np.ones(144))
    with pytest.raises(ValueError, match="count is 145"):
        spgpu.eigen(A, 145)
