"""Moves NumPy's and SciPy's data into each library and back. Making one that is missing skips."""

import os

import numpy as np
import pytest
import scipy.sparse as sp

import spgpu


def require_gpu():
    found = spgpu.device()
    if found.number < 0:
        give_up = pytest.fail if os.environ.get("SPGPU_REQUIRE_GPU") else pytest.skip
        give_up(f"no usable GPU: {found.reason}")


class NumPy:
    array_type = np.ndarray

    def __init__(self, device):
        if device != "host":
            require_gpu()
        self.device = device

    def array(self, array):
        return array

    def sparse(self, a):
        return a

    def matrix(self, a, **options):
        return spgpu.Matrix(self.sparse(a), device=self.device, **options)

    def back(self, array):
        assert type(array) is self.array_type
        return self.to_numpy(array)

    def to_numpy(self, array):
        return array


class CuPy(NumPy):
    def __init__(self):
        super().__init__(0)
        self.cupy = pytest.importorskip("cupy")
        self.array_type = self.cupy.ndarray

    def array(self, array):
        return self.cupy.asarray(array)

    def sparse(self, a):
        import cupyx.scipy.sparse

        return getattr(cupyx.scipy.sparse, f"{a.format}_matrix")(a)

    def to_numpy(self, array):
        return array.get(order="A")

    def stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)

    def on(self, stream):
        return stream

    def capture(self, stream, work):
        with stream:
            stream.begin_capture()
            work()
            graph = stream.end_capture()
        return lambda: graph.launch(stream)


class Torch(NumPy):
    def __init__(self, device):
        super().__init__(device)
        self.torch = pytest.importorskip("torch")
        self.array_type = self.torch.Tensor
        self.place = "cpu" if device == "host" else "cuda"

    def array(self, array):
        return self.torch.from_numpy(array.copy(order="K")).to(self.place)

    def sparse(self, a):
        if a.format == "csr":
            parts = map(self.array, (a.indptr, a.indices, a.data))
            return self.torch.sparse_csr_tensor(*parts, a.shape)
        a = a.tocoo()
        indices = self.array(np.stack([a.row, a.col]).astype(np.int64))
        return self.torch.sparse_coo_tensor(indices, self.array(a.data), a.shape)

    def to_numpy(self, array):
        assert array.device.type == self.place
        return array.cpu().numpy()

    def stream(self):
        return self.torch.cuda.Stream()

    def on(self, stream):
        return self.torch.cuda.stream(stream)

    def capture(self, stream, work):
        graph = self.torch.cuda.CUDAGraph()
        with self.torch.cuda.graph(graph, stream=stream):
            work()
        return graph.replay


class Foreign:
    """An array of a library that the package has never heard of."""

    def __init__(self, array):
        self.__array = array

    def __dlpack__(self, **arguments):
        return self.__array.__dlpack__(**arguments)

    def __dlpack_device__(self):
        return self.__array.__dlpack_device__()


LIBRARIES = {
    "numpy-host": lambda: NumPy("host"),
    "numpy-gpu": lambda: NumPy(0),
    "cupy": CuPy,
    "torch-host": lambda: Torch("host"),
    "torch-gpu": lambda: Torch(0),
}


def random_values(rng, shape, dtype):
    values = rng.uniform(-1, 1, shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * rng.uniform(-1, 1, shape)
    return values.astype(dtype)


def random_matrix(rng, rows, cols, dtype=float, entries=None):
    """As COO in no order, with duplicates."""
    entries = 4 * min(rows, cols) if entries is None else entries
    indices = rng.integers(0, max(rows, 1), entries), rng.integers(0, max(cols, 1), entries)
    return sp.coo_array((random_values(rng, entries, dtype), indices), shape=(rows, cols))


def poisson(side, dtype=float):
    line = sp.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    return sp.csr_array(sp.kronsum(line, line)).astype(dtype)


def convection(side):
    return sp.csr_array(poisson(side) + 0.5 * (sp.eye_array(side**2) - sp.eye_array(side**2, k=-1)))


def assert_near(found, expected):
    """Up to the rounding of the expected type, which it must have too."""
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    size = max(np.abs(expected).max(initial=0), 1)
    np.testing.assert_allclose(found, expected, 0, 100 * np.finfo(expected.dtype).eps * size)


def residual_of(a, x, b):
    return np.linalg.norm(b - a @ x) / np.linalg.norm(b)
