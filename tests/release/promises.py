"""Records what a release offers to programs, or fails if a build no longer offers it.

A file of promises has a line for each, whose first word is its kind. At a release, record a new
file from its build. Never change an old one.
"""

import argparse
import gzip
import importlib
import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PARTS = {"mpi.h": "mpi", "cholmod.h": "cholmod", "klu.h": "cholmod"}
RUNS = {
    "info": ["info mesh:3"],
    "multiply": [
        "multiply stencil5:2 stencil5:2",
        "multiply stencil5:2 stencil5:2 -o y.mtx",
        "multiply stencil5:2 stencil5:2 --sparse",
    ],
    "solve": [
        "solve stencil5:4:spd",
        "solve poisson5:40 --preconditioner amg",
        "solve poisson5:4 --preconditioner ilu",
    ],
    "eigen": ["eigen poisson7:40 --count 1"],
    "bench": [
        "bench rmat:13 missing.mtx --format auto,dia --op t --columns 1",
        "bench mesh:2 --format classic-ell --columns 1",
        "bench --vectors --elements 9 --dense --kind tall --rows 9 --widths 2",
        "bench --solvers stencil7:4:spd",
        "bench --sparse poisson5:4",
        "bench --triangular poisson5:4",
        "bench --eigen 1 poisson7:40",
    ],
}


def run(*command, folder=None):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def c_promises(headers):
    """Without the names of parameters, which no caller sees."""
    for path in sorted(headers.rglob("*.h")):
        part = PARTS.get(path.name, "core")
        code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
        for name, value in re.findall(r"#define (\w+) +\(?(-?\d+)", code):
            if "_VERSION_" not in name:
                yield f"constant {name} {value}"
        for line in re.findall(r"^((?:typedef |\w[\w *]*\()[^;{]*);", code, re.M):
            line = re.sub(r"(?<=[\w*]) \w+(?=[,)])", "", " ".join(line.split()))
            yield f"type {line}" if line.startswith("typedef") else f"function:{part} {line}"
        for fields, name in re.findall(r"typedef struct \w+ {(.*?)} (\w+);", code, re.S):
            yield f"struct {name} {{{' '.join(fields.split())}}}"


def exports_of(libraries):
    for part, library in libraries.items():
        for name in run(
            "nm", "-D", "--defined-only", "--format=just-symbols", library
        ).stdout.split():
            yield f"export:{part} {name}"


def fortran_promises(modules):
    """gfortran's module lists its generic names third, then its symbols, and last its names."""
    for part, path in modules.items():
        sections = gzip.decompress(Path(path).read_bytes()).decode().lower().strip().split("\n\n")
        names = re.findall(r"\(\s*'(spgpu_\w+)'", sections[2])
        names += re.findall(r"'(spgpu_\w+)'", sections[-1])
        # The modules that it is made of are private.
        inner = re.findall(r"'(\w+)'\s+'\w*'\s+'\w*'\s+\d+\s+\(\s*\(\s*module\s", sections[-2])
        yield from (f"name:{part} {name}" for name in names if name not in inner)


def is_own_operator(member, folder):
    """Not one that a dataclass or a named tuple brings, since those vary with Python's version."""
    return (
        inspect.isfunction(member)
        and member.__name__.endswith("__")
        and Path(member.__code__.co_filename).is_relative_to(folder)
    )


def python_promises(folder):
    """Each public name, and the place and default of each of its arguments."""
    sys.path.insert(0, str(folder))
    package = importlib.import_module("spgpu")
    pending = [(f"spgpu.{name}", getattr(package, name)) for name in package.__all__]
    for name, value in pending:
        yield f"name:python {name}"
        if inspect.ismodule(value):
            pending += [(f"{name}.{inner}", getattr(value, inner)) for inner in value.__all__]
        elif inspect.isclass(value):
            members = dict.fromkeys(getattr(value, "__annotations__", ())) | dict(vars(value))
            pending += [
                (f"{name}.{inner}", member)
                for inner, member in members.items()
                if not inner.startswith("_") or is_own_operator(member, folder)
            ]
        elif inspect.isfunction(value):
            for place, argument in enumerate(inspect.signature(value).parameters.values()):
                where = place if argument.kind < argument.VAR_POSITIONAL else "keyword"
                yield f"name:python {name} {where} {argument.replace(annotation=argument.empty)}"


def keys_of(value, path):
    """Each key, with its kind of value unless that is null."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from keys_of(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from keys_of(inner, f"{path}[]")
    elif value is not None:
        yield f"{path} {type(value).__name__.replace('float', 'int').replace('int', 'number')}"


def command_promises(command, device):
    kind = "key" if device == "host" else "key:gpu"
    for name, runs in RUNS.items():
        for flags in re.findall(r"^  (-\S+)", run(command, name, "--help").stdout, re.M):
            yield from (f"flag {name} {flag}" for flag in flags.split(","))
        for words in runs:
            with tempfile.TemporaryDirectory() as folder:
                output = run(command, *words.split(), "--json", "--device", device, folder=folder)
            yield from (f"{kind} {key}" for key in keys_of(json.loads(output.stdout), name))


def offered(arguments):
    """The promises that this build could make, and the kinds that it can be asked about."""
    files = dict(word.split("=") for word in arguments.files)
    found = {*python_promises(Path(files.pop("python")).resolve())} if "python" in files else set()
    modules = {part: path for part, path in files.items() if path.endswith(".mod")}
    libraries = {part: path for part, path in files.items() if part not in modules}
    found |= {*c_promises(arguments.headers), *exports_of(libraries), *fortran_promises(modules)}
    found |= {*command_promises(arguments.command, "host")}
    kinds = {line.split()[0] for line in found}
    if run(arguments.command, "info", "mesh:1", "--device", "0").returncode == 0:
        on_gpu = command_promises(arguments.command, "0")
        found |= {line for line in on_gpu if line.replace("key:gpu", "key") not in found}
        kinds.add("key:gpu")
    return found, kinds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "check"])
    parser.add_argument("promises", type=Path)
    parser.add_argument("headers", type=Path)
    parser.add_argument("command", type=lambda path: Path(path).resolve())
    parser.add_argument("files", nargs="+", help="PART=PATH, for each library and module")
    arguments = parser.parse_args()
    found, kinds = offered(arguments)
    if arguments.action == "record":
        arguments.promises.write_text("".join(f"{line}\n" for line in sorted(found)))
        return 0
    promises = arguments.promises.read_text().splitlines()
    # Only a part that is not built, or a GPU that is not there, excuses a promise.
    named = {line.split()[0] for line in promises}
    excused = {kind for kind in named - kinds if ":" in kind and not kind.endswith(":core")}
    broken = [line for line in promises if line not in found and line.split()[0] not in excused]
    for kind in sorted(excused):
        print(f"skipped: {kind}")
    for line in broken:
        print(f"broken: {line}")
    print(f"{len(broken)} of {len(promises)} promises are broken")
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
