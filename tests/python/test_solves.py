import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg

import spgpu
from libraries import assert_near, convection, poisson, random_matrix, random_values, residual_of


def test_a_solve_needs_no_options(library, dtype, rng):
    a = poisson(20, dtype)
    rtol = 1e-4 if np.finfo(dtype).bits == 32 else 1e-10
    for width in (), (3,):
        b = random_values(rng, (400, *width), dtype)
        result = spgpu.solve(library.sparse(a), library.array(b), rtol=rtol, device=library.device)
        x = library.back(result.x)
        assert (x.shape, x.dtype) == (b.shape, dtype)
        assert result.converged and result.stop == "converged" and result.iterations > 0
        assert result.residual <= rtol
        assert residual_of(a, x, b) <= 1.1 * rtol


@pytest.mark.parametrize("seed", range(8))
def test_random_systems_have_scipys_solution(seed):
    rng = np.random.default_rng(seed)
    rows, dtype = rng.integers(1, 300), [float, complex][seed % 2]
    a = sp.csc_array(random_matrix(rng, rows, rows, dtype) + 3 * sp.eye_array(rows))
    b = random_values(rng, rows, dtype)
    x = spgpu.solve(a, b, rtol=1e-12).x
    np.testing.assert_allclose(x, scipy.sparse.linalg.spsolve(a, b), atol=1e-9)
    assert x.tobytes() == spgpu.solve(a, b, rtol=1e-12).x.tobytes()


def test_least_squares(library, rng):
    a, b = random_matrix(rng, 60, 10, entries=200), random_values(rng, 60, float)
    x = library.back(spgpu.solve(library.matrix(a), library.array(b), rtol=1e-12).x)
    np.testing.assert_allclose(x, np.linalg.lstsq(a.toarray(), b, rcond=None)[0], atol=1e-9)


def test_transposed_solves_share_the_set_up(library, dtype, rng):
    a = sp.csr_array(random_matrix(rng, 80, 80, dtype) + 4 * sp.eye_array(80), dtype=dtype)
    solver = spgpu.Solver(library.matrix(a), preconditioner="ilu")
    b = random_values(rng, (80, 2), dtype)
    for trans, system in ("N", a), ("T", a.T), ("H", a.T.conj()):
        x = library.back(solver.solve(library.array(b), trans=trans).x)
        assert residual_of(system, x, b) < 2e-5
    assert solver.facts["builds"] == 1
    with pytest.raises(ValueError, match="'N', 'T' or 'H'"):
        solver.solve(library.array(b), trans="C")


def test_the_direct_solver(library, dtype, rng):
    a, b = poisson(25, dtype), random_values(rng, (625, 3), dtype)
    solver = spgpu.Solver(library.matrix(a), preconditioner="direct", direct_ordering="dissection")
    result = solver.solve(library.array(b))
    assert result.iterations == 1 and residual_of(a, library.back(result.x), b) < 1e-5
    assert solver.facts["inertia"] == "625,0,0"
    determinant = np.linalg.slogdet(a.toarray().astype(complex)).logabsdet
    assert solver.facts["log_determinant"] == pytest.approx(determinant, rel=1e-12)


def test_a_solver_is_the_inverse_as_an_operator(rng):
    a, b = convection(12), random_values(rng, 144, float)
    inverse = spgpu.Solver(a, rtol=1e-12)
    np.testing.assert_allclose(a @ (inverse @ b), b, atol=1e-9)
    np.testing.assert_allclose(a.T @ scipy.sparse.linalg.aslinearoperator(inverse).rmatvec(b), b)
    assert spgpu.solve(a, b, preconditioner=inverse).iterations == 1


def test_a_transpose_and_a_complex_right_side(library, rng):
    a, b = convection(10), random_values(rng, 100, complex)
    x = library.back(spgpu.solve(library.matrix(a).T, library.array(b)).x)
    assert residual_of(a.T, x, b) < 1e-7


def test_a_guess_is_used_and_left_alone(library):
    a, x = poisson(10), np.arange(100.0)
    guess = library.array(x)
    result = spgpu.solve(library.matrix(a), library.array(a @ x), guess)
    assert result.iterations == 0 and result.x is not guess
    spgpu.solve(library.matrix(a), library.array(np.ones(100)), guess)
    assert_near(library.back(guess), np.arange(100.0))


def test_a_miss_cannot_pass_unnoticed(library):
    a, b = poisson(20), np.ones(400)
    arguments = library.matrix(a), library.array(b)
    options = {"method": "cg", "preconditioner": None, "max_iterations": 25}
    with pytest.raises(spgpu.ConvergenceError, match="25 iterations") as caught:
        spgpu.solve(*arguments, **options)
    for result in caught.value.result, spgpu.solve(*arguments, check=False, **options):
        assert (result.converged, result.stop, result.iterations) == (False, "iterations", 25)
        assert result.residual == pytest.approx(residual_of(a, library.back(result.x), b))


def test_a_nan_is_never_converged():
    with pytest.raises((spgpu.ConvergenceError, ValueError)):
        spgpu.solve(poisson(3), np.full(9, np.nan))


def test_a_solver_follows_new_values(library):
    a, b = poisson(30), np.ones(900)
    matrix = library.matrix(a, updatable=True)
    solver = spgpu.Solver(matrix, preconditioner="amg")
    first = library.back(solver.solve(library.array(b)).x)
    matrix.set_values(library.array(4 * a.data))
    np.testing.assert_allclose(library.back(solver.solve(library.array(b)).x), first / 4, 1e-6)
    assert (solver.facts["method"], solver.facts["preconditioner"]) == ("cg", "amg")


@pytest.mark.parametrize(
    "view, options",
    [
        (lambda a: a.T, {}),
        (lambda a: a.T.conj().T if sp.issparse(a) else a.T.H, {}),
        (lambda a: a, {"format": "ell"}),
        (lambda a: a.T, {"dtype": "complex128", "coordinates": np.arange(64.0)}),
        (lambda a: a, {"near_null_space": np.ones(64)}),
    ],
)
def test_transposes_and_keywords_do_not_lose_new_values(library, rng, view, options):
    a, b = convection(8).astype(complex), np.ones(64, complex)
    matrix = library.matrix(a, updatable=True)
    solver = spgpu.Solver(view(matrix), **options)
    m = spgpu.Preconditioner(view(matrix), "jacobi", **options)
    for _ in range(2):
        a.data *= 2 + 0.1 * random_values(rng, a.nnz, complex)
        matrix.set_values(library.array(a.data))
        assert residual_of(view(a), library.back(solver.solve(library.array(b)).x), b) < 1e-7
        assert_near(library.back(m @ library.array(b)), b / view(a).diagonal())


def test_a_hint_for_one_solve_leaves_the_matrix_alone(library):
    matrix, b = library.matrix(poisson(8)), library.array(np.ones(64))
    with pytest.raises(ValueError, match="no null vector"):
        spgpu.solve(matrix, b, null_space=b)
    assert spgpu.solve(matrix, b).converged


def test_only_true_ends_a_solve():
    a, b = poisson(8), np.ones(64)
    assert spgpu.solve(a, b, monitor=lambda progress: 12).converged
    assert spgpu.solve(a, b, monitor=lambda progress: np.True_).stop == "monitor"


def test_scipys_habits_are_followed_or_named():
    a, b = poisson(8), np.ones(64)
    assert spgpu.Solver(a, max_iterations=1e3).facts["max_iterations"] == 1000
    inverse = np.linalg.inv(a.toarray()).view(np.matrix)
    assert spgpu.solve(a, b, preconditioner=inverse).iterations == 1
    for options, words in (
        ({"M": a}, "here it is preconditioner"),
        ({"callback": print}, "here it is monitor"),
        ({"preconditioner": scipy.sparse.linalg.spilu(a.tocsc())}, "pass its method solve"),
    ):
        with pytest.raises(TypeError, match=words):
            spgpu.solve(a, b, **options)
    with pytest.raises(TypeError, match="must be dense"):
        spgpu.solve(a, a)


def test_options_are_keywords():
    solver = spgpu.Solver(
        convection(8), method="gmres", restart=7, preconditioner="ilu", ilu_fill=2
    )
    assert (solver.facts["restart"], solver.facts["ilu_fill"]) == (7, 2)
    with pytest.raises(ValueError, match="tolerance"):
        spgpu.Solver(poisson(3), tolerance=1)
    with pytest.raises(ValueError, match="9 rows"):
        spgpu.solve(poisson(3), np.ones(8))


def test_a_null_space_is_projected_out(library, rng):
    a = poisson(8)
    a = sp.csr_array(a - sp.diags_array(a.sum(axis=1)))
    b = a @ random_values(rng, 64, float)
    ones = library.array(np.ones(64))
    result = spgpu.solve(library.matrix(a), library.array(b), null_space=ones, method="cg")
    assert residual_of(a, library.back(result.x), b) < 1e-7
    assert abs(library.back(result.x).sum()) < 1e-8


@pytest.mark.parametrize("kind", ["amg", "ilu", "ic", "chebyshev"])
def test_scipy_takes_a_preconditioner(kind):
    a, b = poisson(40), np.ones(1600)

    def iterations(m):
        heard = []
        x, info = scipy.sparse.linalg.cg(a, b, rtol=1e-8, M=m, callback=heard.append)
        assert info == 0 and residual_of(a, x, b) < 1e-7
        return len(heard)

    assert iterations(spgpu.Preconditioner(a, kind)) < 0.7 * iterations(None)


def test_cupy_takes_a_preconditioner():
    from libraries import CuPy

    library = CuPy()
    import cupyx.scipy.sparse.linalg

    a, b = library.sparse(poisson(60)), library.array(np.ones(3600))
    m = spgpu.Preconditioner(a, "amg")
    x, info = cupyx.scipy.sparse.linalg.cg(a, b, M=m, maxiter=20)
    assert info == 0 and residual_of(poisson(60), x.get(), b.get()) < 1e-4


def test_a_preconditioner_applies_and_follows_new_values(library, rng):
    diagonal = 2 + random_values(rng, 9, complex)
    matrix = library.matrix(sp.diags_array(diagonal).tocsr(), updatable=True)
    m = spgpu.Preconditioner(matrix, "jacobi")
    r = random_values(rng, (9, 2), complex)
    assert_near(library.back(m @ library.array(r)), r / diagonal[:, None])
    assert_near(library.back(m.rmatvec(library.array(r))), r / diagonal.conj()[:, None])
    matrix.set_values(library.array(2 * diagonal))
    assert_near(library.back(m @ library.array(r)), r / diagonal[:, None] / 2)


def test_a_real_preconditioner_takes_complex_vectors(library, rng):
    m = spgpu.Preconditioner(library.matrix(sp.csr_array(4 * np.eye(5))), "jacobi")
    r = random_values(rng, 5, complex)
    assert_near(library.back(m @ library.array(r)), r / 4)
    assert_near(m @ list(r), r / 4)


def test_solvers_share_a_preconditioner(library):
    matrix, b = library.matrix(poisson(50)), library.array(np.ones(2500))
    m = spgpu.Preconditioner(matrix, "amg")
    assert m.facts["levels"] > 1
    for method in "cg", "gmres":
        assert spgpu.solve(matrix, b, method=method, preconditioner=m).iterations < 20


def test_the_floor_of_rounding_is_a_success_unless_a_tolerance_is_given(library):
    hold = 2.0**-32
    a = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(24, 24)).tolil()
    a[0, 0] = a[-1, -1] = 1 + hold
    a, b = library.matrix(a.tocsr()), library.array(np.full(24, 0.1))
    solver = spgpu.Solver(a)
    result = solver.solve(b)
    assert result.converged and result.stop == "rounding" and result.residual > 1e-8
    assert solver.facts["error_estimate"] < 1e-4
    np.testing.assert_allclose(library.back(result.x), 1.2 / hold, rtol=1e-4)
    with pytest.raises(spgpu.ConvergenceError, match="loosen rtol"):
        spgpu.solve(a, b, rtol=1e-8)
