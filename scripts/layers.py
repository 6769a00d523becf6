"""Fails if a source includes from a folder that is not below its own."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent

# From the bottom up. Folders that are joined by a comma may include each other.
LAYERS = """
runtime
formats,formats/classic
kernels/common kernels/vector kernels/product kernels/dense kernels/small kernels/triangular
kernels/frontal
io matrices algebra graph engine direct
solvers/core solvers/divided
solvers/preconditioners,{0},{0}/coarsening,{0}/smoothers
solvers/krylov solvers/eigen solvers/automatic
spgpu,spgpu/classic spgpu/boundary
mpi interfaces interfaces/cholmod interfaces/fortran interfaces/fortran/klu interfaces/fortran/mpi
interfaces/fortran/psblas interfaces/petsc interfaces/python/core
client cli/report cli bench,bench/peers bench/tools cli/bench
""".format("solvers/preconditioners/multigrid")
LEVELS = {
    folder: level for level, peers in enumerate(LAYERS.split()) for folder in peers.split(",")
}
PRODUCT = {folder.partition("/")[0] for folder in LEVELS}
OPTIONAL = ("interfaces", "mpi")
PRIVATE = r'#include "(spgpu/boundary/objects|engine/(stored_)?matrix|engine/multiply)\.hpp"'


def faults_of(source: Path) -> list[str]:
    folder = source.parent.as_posix()
    if folder not in LEVELS:
        return [f"{source} is in a folder that scripts/layers.py does not know"]
    text = (ROOT / source).read_text("utf-8", "replace")
    faults = [
        f"{source} includes from {other}/"
        for other in re.findall(r'#include ["<]([\w/]+)/[\w.]+[">]', text)
        if (ROOT / other).is_dir() and LEVELS.get(other, len(LEVELS)) > LEVELS[folder]
    ]
    if folder.startswith(OPTIONAL) and re.search(PRIVATE, text):
        faults.append(f"{source} reaches into libspgpu; use spgpu/boundary/services.hpp")
    if folder != "bench/peers" and re.search("#include <cu(sparse|blas|dss)", text):
        faults.append(f"{source} uses a peer, which only bench/peers/ may")
    return faults


def main() -> int:
    sources = [source for top in sorted(PRODUCT) for source in (ROOT / top).rglob("*.[ch]*")]
    faults = [
        fault
        for source in sources
        if "__pycache__" not in source.parts
        for fault in faults_of(source.relative_to(ROOT))
    ]
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
