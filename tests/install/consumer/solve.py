"""Solves a file's system with the installed package, where there is NumPy and nothing else."""

import sys
from pathlib import Path

import numpy as np

import spgpu

package = Path(spgpu.__file__).parent
assert package.is_relative_to(sys.prefix)
assert (package / "py.typed").exists() and (package / "_core.pyi").exists()

A = spgpu.read(sys.argv[1])
x = np.linspace(1, 2, A.shape[1])
np.testing.assert_allclose(spgpu.solve(A, A @ x, rtol=1e-12).x, x)
