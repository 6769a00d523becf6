"""Most tests run once for each library of arrays, on each device that it has."""

import numpy as np
import pytest

from libraries import LIBRARIES


@pytest.fixture(params=LIBRARIES)
def library(request):
    return LIBRARIES[request.param]()


@pytest.fixture(params=["cupy", "torch-gpu"])
def gpu_library(request):
    return LIBRARIES[request.param]()


@pytest.fixture(params=["float32", "float64", "complex64", "complex128"])
def dtype(request):
    return np.dtype(request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(7)
