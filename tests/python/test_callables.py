import numpy as np
import pytest
import scipy.sparse.linalg

import spgpu
from libraries import poisson, residual_of

A = poisson(12)
B = np.ones(144)


class Own(Exception):
    pass


def fail(_):
    raise Own


def test_a_function_is_an_operator(library):
    matrix = library.matrix(A)

    def multiply(x):
        assert type(x) is library.array_type
        return matrix @ x

    result = spgpu.solve(multiply, library.array(B), device=library.device)
    assert residual_of(A, library.back(result.x), B) < 1e-7


def test_a_linear_operator_is_one_too():
    result = spgpu.Solver(scipy.sparse.linalg.aslinearoperator(A), method="cg").solve(B)
    assert residual_of(A, result.x, B) < 1e-7


def test_a_function_or_a_matrix_is_a_preconditioner(library):
    inverse = np.linalg.inv(A.toarray())
    lent = library.array(inverse)
    for m in lambda r: lent @ r, lent, library.sparse(scipy.sparse.csr_array(inverse)):
        assert spgpu.solve(library.matrix(A), library.array(B), preconditioner=m).iterations == 1


def test_a_function_may_keep_and_spoil_its_argument():
    def multiply(x):
        y = A @ x
        x[:] = np.nan
        return y

    assert residual_of(A, spgpu.solve(multiply, B).x, B) < 1e-7


def test_a_monitor_hears_each_iteration_and_may_end_the_solve(library):
    solver = spgpu.Solver(library.matrix(A), method="cg", preconditioner=None, check_every=1)
    heard = []
    result = solver.solve(library.array(B), monitor=heard.append)
    assert [progress.iteration for progress in heard] == list(range(result.iterations + 1))
    assert heard[0].residual == pytest.approx(1) and heard[-1].residual < 1e-7
    ended = solver.solve(library.array(B), monitor=lambda progress: progress.iteration == 3)
    assert (ended.converged, ended.stop, ended.iterations) == (False, "monitor", 3)


def test_exceptions_come_through_and_the_solver_survives(library):
    matrix, b = library.matrix(A), library.array(B)
    with pytest.raises(Own):
        spgpu.solve(fail, b, device=library.device)
    with pytest.raises(Own):
        spgpu.solve(matrix, b, preconditioner=fail)
    with pytest.raises(Own):
        spgpu.eigen(matrix, 2, monitor=fail)
    solver = spgpu.Solver(matrix)
    with pytest.raises(Own):
        solver.solve(b, monitor=fail)
    assert solver.solve(b).converged


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda x: x[1:], ValueError, "143"),
        (lambda x: None, ValueError, "shape"),
        (lambda x: 1j * x, TypeError, "complex128"),
    ],
)
def test_a_wrong_result_is_refused(function, error, words):
    with pytest.raises(error, match=words):
        spgpu.solve(function, B)


def test_a_solver_refuses_a_solve_within_its_own():
    solver = spgpu.Solver(A)
    with pytest.raises(RuntimeError, match="one at a time"):
        solver.solve(B, monitor=lambda _: solver.solve(B))


def test_another_solver_may_precondition():
    inner = spgpu.Solver(A, rtol=1e-2)
    result = spgpu.solve(A, B, method="fgmres", preconditioner=lambda r: inner.solve(r).x)
    assert result.iterations <= 5


def test_a_bare_function_has_no_size():
    with pytest.raises(TypeError, match="spgpu.Operator"):
        spgpu.Solver(lambda x: x)
