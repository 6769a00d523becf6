"""Writes Fortran's constants and bind(c) interfaces from the C headers.

The results are kept in the repository, so that building needs no Python.
"""

import argparse
import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
HEADERS = ROOT / "spgpu"
WIDTH = 100
NOTICE = "! scripts/bind_fortran.py writes this file from the headers in spgpu/.\n"

NUMBERS = {
    "int": "integer(c_int)",
    "int32_t": "integer(c_int)",
    "int64_t": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "float": "real(c_float)",
    "double": "real(c_double)",
    "cuFloatComplex": "complex(c_float_complex)",
    "cuDoubleComplex": "complex(c_double_complex)",
    "MPI_Comm": "integer(c_int)",  # Fortran's own integer, which mpi/communicators.cpp converts.
}
ADDRESS = "type(c_ptr)"

# A pointer is an address on the device, but for these, which lie on the host.
SINGLE_OUTPUTS = re.compile(
    r"\w*(Get[A-Z]|ArrayRead|ChooseDevice)\w*:\w+|\w+:(allocationHeight|ellMaxRowSize)"
)
HOST_RESULTS = re.compile(r"spgpu[SDCZ]m(dot|dotGram|nrm2|asum|amax)")  # In the second argument.


@dataclass
class Declaration:
    """Of a parameter, or of a function's result and name."""

    base: str
    stars: int
    is_const: bool
    name: str

    @staticmethod
    def of(text: str) -> "Declaration":
        base, name = (word for word in re.findall(r"\w+", text) if word != "const")
        return Declaration(base, text.count("*"), "const " in text, name)


def code_of(header: Path) -> str:
    return re.sub(r"/\*.*?\*/", "", header.read_text("utf-8"), flags=re.S)


def scalar_types() -> dict[str, str]:
    """Fortran's type for each type that C passes by value."""
    code = "".join(map(code_of, HEADERS.rglob("*.h")))
    return {
        **NUMBERS,
        "cudaStream_t": ADDRESS,
        **dict.fromkeys(re.findall(r"typedef int (\w+);", code), NUMBERS["int"]),
        **dict.fromkeys(re.findall(r"typedef [\w ]+\* (\w+);", code), ADDRESS),
        **dict.fromkeys(re.findall(r"typedef \w+ \(\*(\w+)\)", code), "type(c_funptr)"),
    }


SCALARS = scalar_types()


def declare(function: str, parameter: Declaration, is_host_array: bool) -> tuple[str, str]:
    """The attributes of a dummy argument, and its name with any shape."""
    scalar, name = SCALARS.get(parameter.base, "type(*)"), parameter.name
    if parameter.stars == 0:
        return f"{scalar}, value", name
    if parameter.stars == 2 or scalar == ADDRESS:
        return f"{ADDRESS}, intent(out)", name
    if parameter.base == "char":
        return "character(kind=c_char), intent(in)", f"{name}(*)"
    if not parameter.is_const and SINGLE_OUTPUTS.fullmatch(f"{function}:{name}"):
        return f"{scalar}, intent(out), optional", name
    if is_host_array:
        return scalar + (", intent(in)" if parameter.is_const else ""), f"{name}(*)"
    return f"{ADDRESS}, value", name


def statement(indent: int, text: str) -> str:
    margin = " " * indent
    lines = textwrap.wrap(text, WIDTH - 2, initial_indent=margin, subsequent_indent=margin + "    ")
    return " &\n".join(lines) + "\n"


def interface(header: Path, function: Declaration, parameters: list[Declaration]) -> str:
    name = function.name
    takes_comm = any(parameter.base == "MPI_Comm" for parameter in parameters)
    label = name.replace("spgpu", "spgpuFortran") if takes_comm else name
    result = ADDRESS if function.stars else SCALARS.get(function.base)
    kind = "function" if result else "subroutine"
    names = ", ".join(parameter.name for parameter in parameters)
    groups: dict[str, list[str]] = {}
    for place, parameter in enumerate(parameters):
        is_host_array = (
            header.stem.endswith("_conv")
            or (place == 1 and bool(HOST_RESULTS.fullmatch(name)))
            or (header.stem, parameter.name) == ("eigen", "values")
        )
        attributes, entity = declare(name, parameter, is_host_array)
        groups.setdefault(attributes, []).append(entity)
    return (
        statement(4, f'{result or ""} {kind} {name}({names}) bind(c, name="{label}")'.lstrip())
        + "      import\n"
        + "".join(statement(6, f"{kind} :: {', '.join(group)}") for kind, group in groups.items())
        + f"    end {kind}\n"
    )


def interfaces(module: str, headers: list[Path]) -> str:
    bodies = [
        interface(
            header,
            Declaration.of(function),
            [Declaration.of(part) for part in parameters.split(",") if part != "void"],
        )
        for header in headers
        for function, parameters in re.findall(
            r"^(?!typedef)(\w[\w *]*)\(([^()]*)\);", code_of(header), re.M
        )
    ]
    return (
        f"{NOTICE}module {module}\n  use, intrinsic :: iso_c_binding\n  implicit none\n\n"
        + "  interface\n"
        + "\n".join(bodies)
        + f"  end interface\nend module {module}\n"
    )


def constant_name(macro: str) -> str:
    """PSBLAS's core_mod has taken spgpu_success and spgpu_type_double."""
    name = macro.lower().removeprefix("spgpu_")
    if name.startswith("type_"):
        return "spgpu_values_" + name.removeprefix("type_")
    statuses = re.search(r"spgpuStatus_t;\n(.*?)\n\n", code_of(HEADERS / "handle.h"), re.S)
    return ("spgpu_status_" if statuses and macro in statuses[1].split() else "spgpu_") + name


def constants(headers: list[Path]) -> str:
    macros = dict(re.findall(r"#define (\w+) +\(?(-?\d+)", "".join(map(code_of, headers))))
    lines = [
        f"  integer, parameter :: {constant_name(macro)} = {value}\n"
        for macro, value in macros.items()
    ]
    module = "module spgpu_constants\n"
    return f"{NOTICE}{module}  implicit none\n\n{''.join(lines)}end {module}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail on a stale file")
    check = parser.parse_args().check
    # CHOLMOD has no Fortran types to bind to.
    optional = {HEADERS / name for name in ("mpi.h", "klu.h", "cholmod.h")}
    core = sorted(set(HEADERS.rglob("*.h")) - optional)
    for name, text in {
        "constants.f90": constants(core),
        "c_calls.f90": interfaces("spgpu_c_calls", core),
        "c_klu_calls.f90": interfaces("spgpu_c_klu_calls", [HEADERS / "klu.h"]),
        "c_mpi_calls.f90": interfaces("spgpu_c_mpi_calls", [HEADERS / "mpi.h"]),
    }.items():
        path = ROOT / "interfaces" / "fortran" / "generated" / name
        if not check:
            path.write_text(text, "utf-8")
        elif path.read_text("utf-8") != text:
            print(f"{name} is out of date; run python3 scripts/bind_fortran.py", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
