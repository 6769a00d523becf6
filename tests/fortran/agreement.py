"""Fails where the Fortran module and the C headers disagree on a function or a constant.

usage: agreement.py GFORTRAN HEADERS LIBRARY,... MODULES,... SOURCE...
gfortran itself says which C prototypes the sources stand for.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

SAME_TYPES = {
    "int": ["int32_t", "spgpuStatus_t", "spgpuType_t", "spgpuIndex_t", "spgpuOperation_t"]
    + ["spgpuLayout_t", "spgpuSolverStop_t", "spgpuTriangle_t", "spgpuDiagonal_t", "MPI_Comm"],
    "long": ["int64_t", "size_t"],
    "pointer": ["spgpuHandle_t", "spgpuMatrix_t", "spgpuSolver_t", "cudaStream_t"]
    + ["spgpuSolverApply_t", "spgpuSolverMonitor_t", "spgpuMpiMatrix_t", "spgpuPreconditioner_t"]
    + ["spgpuEigensolver_t"],
    "cuFloatComplex": ["__GFORTRAN_FLOAT_COMPLEX"],
    "cuDoubleComplex": ["__GFORTRAN_DOUBLE_COMPLEX"],
}
KINDS = {name: kind for kind, names in SAME_TYPES.items() for name in names}


def output_of(*command, folder=None):
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def kind_of(declaration):
    word = declaration.replace("const ", "").split()[0]
    return "pointer" if "*" in declaration else KINDS.get(word, word)


def prototypes(text):
    """Each function's kinds of result and of arguments."""
    text = re.sub(r"\(\*(\w+)\)\(\)", r"*\1", text)
    return {
        name: [kind_of(part) for part in [result, *arguments.split(",")] if part.strip()]
        for result, name, arguments in re.findall(
            r"^(?!typedef)(\w[\w ]*[ *]+)(\w+) ?\((?:void\b(?=\)))?([^()]*)\);", text, re.M
        )
    }


def fortran_name(macro):
    name = macro.lower().removeprefix("spgpu_")
    if name.startswith("type_"):
        return "spgpu_values_" + name.removeprefix("type_")
    is_family = re.match(
        "(version|device|op|col|row|index|stop|h?ell|dia|diagonal)_|lower|upper", name
    )
    return ("spgpu_" if is_family else "spgpu_status_") + name


def differences(what, in_c, in_fortran):
    assert len(in_c) > 30, f"too few {what} were found"
    return [
        f"{name}: C has {in_c.get(name)}, Fortran {in_fortran.get(name)}"
        for name in sorted(in_c.keys() | in_fortran.keys())
        if in_c.get(name) != in_fortran.get(name)
    ]


def main():
    compiler, headers, libraries, modules, *sources = sys.argv[1:]
    # CHOLMOD has no Fortran types to bind to.
    absent = {"cholmod.h"}
    absent |= {f"{part}.h" for part in ("klu", "mpi") if f"fortran_{part}" not in libraries}
    paths = [path for path in Path(headers).rglob("*.h") if path.name not in absent]
    header = "".join(path.read_text() for path in paths)
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.S)
    functions = prototypes(header)

    bound = {}
    flags = ["-fc-prototypes", "-fsyntax-only", f"-I{headers}/../fortran"]
    flags += [f"-I{folder}" for folder in modules.split(",")]
    for source in sources:
        text = Path(source).read_text()
        labels = re.findall(r'name="(?!spgpuFortran(?!Mpi)|strlen)(\w+)"', text)
        if not labels:
            continue
        with tempfile.TemporaryDirectory() as folder:
            # It cannot write an assumed type as C, and any pointer will do here.
            Path(folder, "copy.f90").write_text(text.replace("type(*)", "integer(c_int)"))
            found = prototypes(output_of(compiler, *flags, "copy.f90", folder=folder))
        bound |= {label.replace("Fortran", ""): found.get(label) for label in labels}
    problems = differences("functions", functions, bound)

    called = re.findall(r"(\w+)$", output_of("nm", "-Du", *libraries.split(",")), re.M)
    problems += [f"{name}: the module never calls it" for name in functions.keys() - set(called)]

    macros = re.findall(r"#define ([A-Z_0-9]+) +\(?(-?\d+)", header)
    constants = "".join(Path(path).read_text() for path in sources if "constants" in path)
    problems += differences(
        "constants",
        {fortran_name(macro): value for macro, value in macros},
        dict(re.findall(r"parameter :: (\w+) = (-?\d+)", constants)),
    )
    print("\n".join(problems) or f"{len(functions)} functions and {len(macros)} constants agree")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
