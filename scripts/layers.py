"""Fails if a source includes from a folder that is not below its own."""

import re
import sys
from pathlib import Path

# From the bottom up.
FOLDERS = "runtime formats kernels io matrices engine solvers spgpu cholmod mpi fortran bench cli"


def main() -> int:
    root = Path(__file__).parent.parent
    folders = FOLDERS.split()
    faults = [
        f"{source.relative_to(root)} includes from {other}/"
        for level, folder in enumerate(folders)
        for source in (root / folder).rglob("*.[ch]*")
        for other in re.findall(r'#include ["<](\w+)/', source.read_text("utf-8", "replace"))
        if other in [*folders[level + 1 :], "tests"]
    ]
    print(*faults, sep="\n", end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
