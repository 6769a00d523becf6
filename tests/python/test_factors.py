"""SciPy's direct solvers, beyond what its own tests ask."""

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg

from libraries import convection, residual_of
from spgpu.linalg import factorized, splu, spsolve, spsolve_triangular

A = convection(12)
B = np.sin(np.arange(144.0))


def test_each_library_gets_its_own_kind(library):
    a, b = library.matrix(A), library.array(B)
    for x in spsolve(a, b), factorized(a)(b), spsolve(a, library.array(B[:, None])):
        assert x.shape == (144,) and residual_of(A, library.back(x), B) < 1e-14
    assert splu(a).nnz > A.nnz
    assert residual_of(A.T, library.back(splu(a).solve(b, "T")), B) < 1e-14
    assert residual_of(sp.tril(A), library.back(spsolve_triangular(a, b)), B) < 1e-14


@pytest.mark.parametrize("kind", [sp.csc_array, sp.csr_matrix])
def test_a_sparse_right_side_of_any_width_gives_a_sparse_solution(kind):
    a = sp.block_diag([A] * 3)
    inverse = spsolve(kind(a), kind(sp.eye(432)))
    assert isinstance(inverse, sp.sparray) == issubclass(kind, sp.sparray)
    assert inverse.nnz <= 3 * 144**2 and abs(a @ inverse - sp.eye(432)).max() < 1e-13


def test_a_matrix_that_is_singular_within_rounding_is_not_solved_silently():
    a = sp.csc_array([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]])
    with pytest.warns(scipy.sparse.linalg.MatrixRankWarning, match="singular") as caught:
        assert np.isnan(spsolve(a, [1, 0, 0])).all()
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "argument", [{"diag_pivot_thresh": 0}, {"options": {"Equil": False}}, {"permc_spec": "AMD"}]
)
def test_an_argument_that_cannot_be_honoured_is_refused(argument):
    with pytest.raises(ValueError, match="diag_pivot_thresh|Equil|permc_spec"):
        splu(A, **argument)


def test_nan_in_one_column_spoils_that_one_alone():
    b = np.column_stack([B, B])
    b[3, 1] = np.nan
    x = spsolve(A, b)
    assert residual_of(A, x[:, 0], B) < 1e-14 and np.isnan(x[:, 1]).all()
