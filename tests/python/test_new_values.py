"""set_values never gives a value to the wrong entry."""

import numpy as np
import pytest
import scipy.sparse as sp

import spgpu
from libraries import LIBRARIES, assert_near, random_matrix


def unsorted():
    return sp.csr_array(([1.0, 2.0, 3.0, 4.0], [2, 0, 1, 0], [0, 2, 4, 4]), shape=(3, 3))


def dense(matrix):
    return matrix.to_scipy().toarray()


@pytest.mark.parametrize("made_from", ["csr", "coo"])
@pytest.mark.parametrize("form", ["csr", "coo"])
def test_a_sparse_matrix_may_come_in_any_order(library, dtype, rng, made_from, form):
    a = random_matrix(rng, 9, 7, dtype)
    matrix = library.matrix(a.copy().asformat(made_from), updatable=True)
    for factor in 2, -3:
        order = rng.permutation(a.nnz)
        new = sp.coo_array((factor * a.data[order], (a.row[order], a.col[order])), shape=a.shape)
        matrix.set_values(library.sparse(new.asformat(form)))
        assert_near(dense(matrix), factor * a.toarray())


def test_entries_that_are_left_out_become_zero_and_new_ones_are_refused():
    matrix = spgpu.Matrix(unsorted(), updatable=True)
    matrix.set_values(sp.tril(unsorted()))
    assert_near(dense(matrix), np.tril(unsorted().toarray()))
    with pytest.raises(ValueError, match=r"entry at \(2, 2\)"):
        matrix.set_values(sp.eye_array(3))
    with pytest.raises(ValueError, match="shape"):
        matrix.set_values(sp.eye_array(2))


def test_data_follows_scipy_when_it_sorts_in_place():
    a = unsorted()
    matrix = spgpu.Matrix(a, updatable=True)
    matrix.set_values(2 * a.data)
    assert_near(dense(matrix), 2 * a.toarray())
    a.sort_indices()
    matrix.set_values(a.data)
    assert_near(dense(matrix), a.toarray())
    with pytest.raises(ValueError, match="has since been sorted"):
        matrix.set_values(2 * a.data)


def test_values_of_a_tensor_that_coalesce_reorders():
    tensor = LIBRARIES["torch-host"]().sparse(unsorted().tocoo())
    matrix = spgpu.Matrix(tensor, updatable=True)
    with pytest.raises(ValueError, match="pass the sparse matrix itself"):
        matrix.set_values(tensor.coalesce().values())
    matrix.set_values(2 * tensor.coalesce())
    assert_near(dense(matrix), 2 * unsorted().toarray())
