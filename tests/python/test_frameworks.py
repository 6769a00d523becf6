"""PyTorch and JAX keep books of their own, which a call must not falsify."""

import numpy as np
import pytest

import spgpu
from libraries import poisson, residual_of

A = poisson(12)
B = np.sin(np.arange(144.0))


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


def test_autograd_notices_a_tensor_that_out_has_overwritten(torch):
    weights, saved = torch.ones(144, dtype=torch.float64, requires_grad=True), torch.tensor(B)
    loss = (weights * saved).sum()
    spgpu.Matrix(A, device="host").dot(torch.tensor(B), out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tangents_and_traces_are_refused(torch):
    matrix, x = spgpu.Matrix(A, device="host"), torch.tensor(B)
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(ValueError, match="tangents"):
        matrix @ forward.make_dual(x, torch.ones_like(x))
    with pytest.raises(RuntimeError, match="jit.trace"):
        torch.jit._trace.trace(lambda given: matrix @ given, x)


def test_jax_gets_the_residual_of_the_x_that_it_gets(monkeypatch):
    monkeypatch.setenv("JAX_PLATFORMS", "cpu")
    b = pytest.importorskip("jax.numpy").asarray(B)
    result = spgpu.solve(A, b)
    true = residual_of(A, np.asarray(result.x, float), np.asarray(b, float))
    assert (result.x.dtype, result.stop) == (np.float32, "rounding")
    assert result.residual == pytest.approx(true, rel=1e-3)
    with pytest.raises(spgpu.ConvergenceError, match="jax_enable_x64"):
        spgpu.solve(A, b, rtol=1e-10)
