"""Each test runs the same lines on SciPy, which shows that they state its conventions."""

import inspect

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg

import spgpu
from libraries import convection, poisson, residual_of

A = poisson(15)
B = np.sin(np.arange(225.0))
NAMES = ["cg", "bicgstab", "gmres", "minres"]


@pytest.fixture(params=[spgpu.linalg, scipy.sparse.linalg], ids=["spgpu", "scipy"])
def linalg(request):
    return request.param


@pytest.fixture(params=NAMES)
def solve(request, linalg):
    return getattr(linalg, request.param)


@pytest.mark.parametrize("name", [*NAMES, "spsolve", "splu", "factorized", "spsolve_triangular"])
def test_signatures_are_scipys(name):
    def parameters(module):
        found = inspect.signature(getattr(module, name)).parameters.values()
        return [(parameter.name, parameter.kind, parameter.default) for parameter in found]

    assert parameters(spgpu.linalg) == parameters(scipy.sparse.linalg)


def test_convergence_gives_0_and_a_flat_vector(solve):
    for a in A, A.toarray(), scipy.sparse.linalg.aslinearoperator(A):
        for b in B, B[:, None]:
            x, info = solve(a, b, rtol=1e-10)
            assert (info, x.shape) == (0, (225,))
            assert residual_of(A, x, B) < 1e-8


@pytest.mark.parametrize("name", NAMES)
def test_each_library_gets_its_own_kind(library, name):
    x, info = getattr(spgpu.linalg, name)(library.matrix(A), library.array(B), rtol=1e-8)
    assert info == 0 and residual_of(A, library.back(x), B) <= 1e-8


def test_a_miss_gives_the_limit(solve):
    assert solve(A, B, rtol=1e-14, maxiter=2)[1] == 2


@pytest.mark.parametrize("name", NAMES)
def test_the_limit_leaves_scipys_iterate_even_if_its_residual_has_grown(library, name):
    a, b = poisson(60), np.ones(3600)
    expected, _ = getattr(scipy.sparse.linalg, name)(a, b, maxiter=3)
    x, info = getattr(spgpu.linalg, name)(library.matrix(a), library.array(b), maxiter=3)
    assert info == 3 and (name != "cg" or residual_of(a, expected, b) > 1)
    np.testing.assert_allclose(library.back(x), expected, 1e-8)


def test_a_zero_right_side_gives_zeros(solve):
    x, info = solve(A, 0 * B)
    assert info == 0 and not x.any()


def test_a_guess_and_a_preconditioner(solve):
    exact = scipy.sparse.linalg.splu(A.tocsc())
    m = scipy.sparse.linalg.LinearOperator(A.shape, exact.solve)
    for arguments in {"M": m}, {"x0": exact.solve(B) * (1 + 1e-13)}, {"M": m, "x0": "Mb"}:
        if "x0" in arguments and solve is scipy.sparse.linalg.minres:
            continue  # Its tolerance is relative to the first residual.
        x, info = solve(A, B, maxiter=2, **arguments)
        assert info == 0 and residual_of(A, x, B) < 1e-10


def test_atol_suffices(linalg):
    x, info = linalg.cg(A, B, rtol=0, atol=1e-3)
    assert info == 0 and 1e-5 < np.linalg.norm(B - A @ x) <= 1e-3


@pytest.mark.parametrize("name", ["cg", "minres"])
def test_callbacks_get_scipys_iterates(library, name):
    ours, theirs = [], []
    getattr(scipy.sparse.linalg, name)(A, B, maxiter=6, callback=lambda x: theirs.append(x.copy()))
    getattr(spgpu.linalg, name)(
        library.matrix(A), library.array(B), maxiter=6, callback=ours.append
    )
    np.testing.assert_allclose([library.back(x) for x in ours], theirs, atol=1e-10)


def test_gmres_counts_cycles_or_iterations(linalg):
    def heard(callback_type):
        calls = []
        options = {"restart": 4, "maxiter": 3, "callback_type": callback_type}
        _, info = linalg.gmres(convection(15), B, rtol=1e-14, callback=calls.append, **options)
        return info, np.shape(calls)

    assert heard("x") == (3, (3, 225))
    assert heard("pr_norm") == (3, (12,))
    assert heard("legacy") == (3, (3,))


def test_minres_shifts_and_checks(linalg):
    for a in A, scipy.sparse.linalg.aslinearoperator(A):
        x, info = linalg.minres(a, B, shift=1.01, rtol=1e-12, check=True)
        assert info == 0 and residual_of(A - 1.01 * sp.eye_array(225), x, B) < 1e-8
    with pytest.raises(ValueError, match="non-symmetric"):
        linalg.minres(convection(15), B, check=True)


def test_shapes_that_do_not_fit(solve):
    for a, b, x0 in (A, B[1:], None), (A[1:], B[1:], None), (A, B, B[1:]):
        with pytest.raises(ValueError):
            solve(a, b, x0)


@pytest.mark.parametrize("name", ["cg", "bicgstab", "gmres"])
def test_tolerances_at_their_extremes(linalg, name):
    solve = getattr(linalg, name)
    with pytest.raises(ValueError, match="atol"):
        solve(A, B, atol=None)
    x, info = solve(A, B, rtol=np.inf)
    assert info == 0 and not x.any()


def test_a_residual_for_a_callback_is_a_scalar_of_numpy(linalg):
    heard = []
    linalg.gmres(A, B, callback=heard.append, callback_type="pr_norm")
    assert {residual.ndim for residual in heard} == {0}


def test_a_complex_guess_for_a_real_system_loses_its_imaginary_part(linalg):
    with pytest.warns(Warning, match="imaginary"):
        x, info = linalg.cg(A, B, x0=1j * B)
    assert (info, x.dtype) == (0, float)
