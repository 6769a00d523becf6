"""No caller synchronises by hand, and prepared products can be captured."""

import numpy as np
import pytest

import spgpu
from libraries import Foreign, assert_near, poisson, residual_of

A = poisson(300)
X = np.cos(np.arange(90000.0))


def late(library, array):
    """The array, whose values the current stream writes only after some 100 ms."""
    busy, wanted = library.array(np.zeros((4096, 4096))), library.array(array)
    result = wanted * 0
    for _ in range(40):
        busy = busy @ busy
    result += wanted
    return result


def test_calls_follow_the_callers_stream(gpu_library):
    matrix = gpu_library.matrix(A, updatable=True)
    with gpu_library.on(gpu_library.stream()):
        assert_near(gpu_library.back(2 * (matrix @ late(gpu_library, X))), 2 * (A @ X))
        x = spgpu.solve(matrix, late(gpu_library, X)).x
        assert residual_of(A, gpu_library.back(x), X) < 1e-7
        matrix.set_values(late(gpu_library, 3 * A.data))
    assert_near(matrix @ X, 3 * A @ X)


def test_a_foreign_array_is_waited_for(gpu_library):
    cupy = pytest.importorskip("cupy")
    matrix = gpu_library.matrix(A)
    with gpu_library.on(gpu_library.stream()):
        y = matrix @ Foreign(late(gpu_library, X))
    assert_near(cupy.from_dlpack(y).get(), A @ X)


def test_new_values_wait_for_products_on_other_streams(gpu_library):
    matrix = gpu_library.matrix(A, updatable=True)
    stream = gpu_library.stream()
    with gpu_library.on(stream):
        y = matrix @ late(gpu_library, X)
    matrix.set_values(0 * A.data)
    with gpu_library.on(stream):
        assert_near(gpu_library.back(y), A @ X)


def test_a_graph_replays_products_with_new_data(gpu_library):
    matrix = gpu_library.matrix(A, updatable=True)
    stream = gpu_library.stream()
    with gpu_library.on(stream):
        x, y, z = (gpu_library.array(0 * X) for _ in range(3))

        def work():
            matrix.T.dot(matrix.dot(x, out=y), out=z)

        work()
        replay = gpu_library.capture(stream, work)
        x += gpu_library.array(X)
        matrix.set_values(2 * A.data)
        replay()
        assert_near(gpu_library.back(z), 4 * A.T @ (A @ X))


def test_a_graph_may_own_the_result(gpu_library):
    matrix, results = gpu_library.matrix(A), []
    stream = gpu_library.stream()
    with gpu_library.on(stream):
        x = gpu_library.array(0 * X)
        matrix @ x
        replay = gpu_library.capture(stream, lambda: results.append(matrix @ x))
        x += gpu_library.array(X)
        replay()
        assert_near(gpu_library.back(results[0]), A @ X)


def test_device_arrays_are_not_copied(gpu_library, monkeypatch):
    matrix, x = gpu_library.matrix(A), gpu_library.array(X)
    monkeypatch.delattr(spgpu._core, "copy")
    for kind in spgpu._kinds.CuPy, spgpu._kinds.Torch:
        monkeypatch.delattr(kind, "assign")
    assert_near(gpu_library.back(matrix @ x), A @ X)
