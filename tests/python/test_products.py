import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg

import spgpu
from libraries import assert_near, poisson, random_matrix, random_values


@pytest.mark.parametrize("seed", range(4))
def test_products_are_scipys_for_any_shape_and_order(library, dtype, seed):
    rng = np.random.default_rng(seed)
    for _ in range(6):
        rows, cols = rng.choice([1, 2, 33, 200], 2)
        a = random_matrix(rng, rows, cols, dtype).asformat(rng.choice(["csr", "coo"]))
        matrix = library.matrix(a, format=rng.choice(["auto", "ell", "hell", "dia", "hdia"]))
        for ours, theirs in (matrix, a), (matrix.T, a.T), (matrix.H, a.conj().T):
            assert (ours.shape, ours.dtype) == (theirs.shape, dtype)
            width = [(), (1,), (3,), (40,)][rng.integers(4)]
            x = random_values(rng, theirs.shape[1:] + width, dtype)
            x = np.asarray(x, order=rng.choice(["C", "F"]))
            y = library.back(ours @ library.array(x))
            assert_near(y, theirs.toarray() @ x)
            assert y.flags.c_contiguous or not x.flags.c_contiguous or x.flags.f_contiguous


def test_empty_shapes(library):
    for rows, cols in (0, 0), (0, 3), (3, 0), (3, 3):
        matrix = spgpu.Matrix(sp.csr_array((rows, cols)), device=library.device)
        for width in (), (0,), (2,):
            y = matrix @ library.array(np.ones((cols, *width)))
            assert_near(library.back(y), np.zeros((rows, *width)))


def test_transposes_of_transposes(library, rng):
    a = random_matrix(rng, 5, 8, complex)
    matrix, dense = library.matrix(a), a.toarray()
    for ours, theirs in (matrix.T.T, dense), (matrix.H.H, dense), (matrix.T.H, dense.conj()):
        assert_near(ours.to_scipy().toarray(), theirs)


def test_an_array_on_the_left(rng):
    a = random_matrix(rng, 5, 8, complex)
    for x in random_values(rng, 5, float), random_values(rng, (3, 5), complex):
        assert_near(x @ spgpu.Matrix(a), x @ a.toarray())


def test_out_takes_the_result(library, rng):
    a = random_matrix(rng, 6, 6)
    x = random_values(rng, (6, 2), float)
    out = library.array(np.full((6, 2), np.nan, order="F"))
    assert library.matrix(a).dot(library.array(x), out=out) is out
    assert_near(library.back(out), a @ x)


def test_an_out_that_would_be_miswritten_is_refused():
    matrix, x = spgpu.Matrix(sp.eye_array(4)), np.ones(4)
    frozen = np.zeros(4)
    frozen.flags.writeable = False
    for out, words in [
        (x, "overlaps"),
        (frozen, "read-only"),
        (np.zeros(8)[::2], "contiguous"),
        (np.zeros(4, np.float32), "float64"),
        (np.zeros(5), "shape"),
    ]:
        with pytest.raises(ValueError, match=words):
            matrix.dot(x, out=out)


def test_sparse_algebra_is_scipys(library, dtype, rng):
    a, b, c = (random_matrix(rng, *shape, dtype) for shape in [(20, 30), (30, 10), (20, 30)])
    ours_a, ours_b, ours_c = map(library.matrix, (a, b, c))
    for ours, theirs in [
        (ours_a @ ours_b, a @ b),
        (ours_a @ library.sparse(b), a @ b),
        (ours_a.H @ ours_c, a.conj().T @ c),
        (ours_a + ours_c, a + c),
        (2 * ours_a - ours_c, 2 * a - c),
        (-ours_a.T * 1j, -a.T * 1j),
    ]:
        assert_near(ours.to_scipy().toarray(), theirs.toarray())


def test_star_is_not_the_matrix_product():
    matrix = spgpu.Matrix(sp.eye_array(2))
    with pytest.raises(TypeError, match="@"):
        matrix * np.ones(2)


@pytest.mark.parametrize("form", ["csr", "coo"])
def test_new_values_reach_transposes_and_wider_types(library, rng, form):
    a = random_matrix(rng, 30, 20).asformat(form)
    a.sum_duplicates()
    matrix = library.matrix(a, updatable=True)
    turned, x = matrix.T, random_values(rng, 30, complex)
    turned @ library.array(x)
    a.data = random_values(rng, a.nnz, float)
    matrix.set_values(library.array(a.data))
    assert_near(library.back(turned @ library.array(x)), a.T @ x)
    assert_near(library.back(turned @ library.array(x.real)), a.T @ x.real)


def test_new_values_are_checked():
    with pytest.raises(ValueError, match="updatable"):
        spgpu.Matrix(sp.eye_array(3)).set_values(np.ones(3))
    matrix = spgpu.Matrix(sp.eye_array(3), updatable=True)
    with pytest.raises(ValueError, match="made from 3 values"):
        matrix.set_values(np.ones(2))
    with pytest.raises(TypeError, match="complex128"):
        matrix.set_values(np.ones(3, complex))


@pytest.mark.parametrize("lower", [True, False])
@pytest.mark.parametrize("unit", [True, False])
def test_triangular_solves_ignore_the_other_triangle(library, dtype, rng, lower, unit):
    a = sp.csr_array(0.1 * random_matrix(rng, 40, 40, dtype) + 2 * sp.eye_array(40, dtype=dtype))
    b = random_values(rng, (40, 3), dtype)
    matrix = library.matrix(a)
    for ours, theirs in (matrix, a), (matrix.H, a.conj().T):
        x = spgpu.solve_triangular(ours, library.array(b), lower, unit_diagonal=unit)
        expected = scipy.linalg.solve_triangular(
            theirs.toarray(), b, lower=lower, unit_diagonal=unit
        )
        assert_near(library.back(x), expected)


def test_a_zero_pivot_names_its_row():
    with pytest.raises(ValueError, match="row 1"):
        spgpu.solve_triangular(sp.diags_array([1.0, 0.0, 1.0]), np.ones(3))


def test_scipy_takes_a_matrix_as_an_operator():
    a = poisson(8)
    found = scipy.sparse.linalg.eigsh(spgpu.Matrix(a), 1, return_eigenvectors=False)
    np.testing.assert_allclose(found, np.linalg.eigvalsh(a.toarray())[-1])
