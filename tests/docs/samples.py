"""Compiles each code sample of the README and the docs, with the names its page takes as given.

usage: samples.py ROOT LANGUAGE[:WORD] COMPILER [FLAG...]
A sample that has one of OPTIONAL_WORDS is compiled only when that word is asked for.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

OPTIONAL_WORDS = ["spgpuMpi", "psb_", "eigen3"]

C_GIVEN = """
#include <spgpu/spgpu.h>
extern spgpuHandle_t handle;
extern spgpuMatrix_t A;
extern spgpuSolver_t S;
extern spgpuSolverStop_t stop;
extern int64_t rows, cols, nnz, n, k, count, ldb, ldx, iterations, *globalColumns;
extern int *offsets, *columns;
extern double *values, *x, *y, *b, *p, *q, *r, *B, *G, *X, *Y, *rho, *curvature;
extern double residual, relativeResidual;
"""
CPP_GIVEN = """
#include <vector>
extern long rows, nnz;
extern std::vector<int> offsets, columns;
extern std::vector<double> values, rightSide;
"""
EIGEN_GIVEN = """
#include <iostream>
extern Eigen::SparseMatrix<double> A;
extern Eigen::VectorXd b;
"""
FORTRAN_GIVEN = {
    "": "integer :: n, offsets(2), columns(1), stat\ndouble precision :: values(1), b(1), x(1)\n"
    "character(80) :: errmsg",
    "psb_": "type(psb_dspmat_type) :: a\ntype(psb_desc_type) :: desc_a\ninteger :: info",
}


def program_of(sample, language, word):
    lines = sample.splitlines()
    top = "\n".join(line for line in lines if line.startswith(("#include", "use ")))
    rest = "\n".join(line for line in lines if not line.startswith(("#include", "use ")))
    if language == "fortran":
        module = "psb_base_mod" if word else "spgpu"
        return f"use {module}\n{top}\nimplicit none\n{FORTRAN_GIVEN[word]}\n{rest}\nend\n"
    given = C_GIVEN if language == "c" else EIGEN_GIVEN if word else CPP_GIVEN
    return f"{top}\n{given}\nvoid sample(void) {{\n{rest}\n}}\n"


def main():
    root, wanted, *command = sys.argv[1:]
    language, _, word = wanted.partition(":")
    compiled = 0
    for page in [Path(root, "README.md"), *sorted(Path(root, "docs").glob("*.md"))]:
        if page.name == "tutorial.md":  # pages.py runs it as a whole.
            continue
        for sample in re.findall(
            f"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M
        ):
            if next((other for other in OPTIONAL_WORDS if other in sample), "") != word:
                continue
            print(f"{page.name}: {sample.splitlines()[0]}", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "sample." + language.replace("fortran", "f90"))
                source.write_text(program_of(sample, language, word), "utf-8")
                subprocess.run([*command, "-c", source], cwd=folder, check=True)
            compiled += 1
    return 0 if compiled else "there is no such sample"


if __name__ == "__main__":
    sys.exit(main())
