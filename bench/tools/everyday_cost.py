"""Times `auto` beside the named preconditioners, from CSR on the device, and prints JSON.

usage: everyday_cost.py NAME...
"""

import json
import sys
from typing import Any

import cupy

import spgpu
from runs import Record, time_of
from systems import System, read_system, timing

ITERATIVE = ("jacobi", "amg", "ilu", "schur")
TRIAL = 100


def time_solve(system: System, **options: Any) -> Record:
    record: Record = {}
    with timing(record):
        solver = system.solver(**options)
        result = solver.solve(system.b, check=False)
    residual = cupy.linalg.norm(system.b - system.a @ result.x) / cupy.linalg.norm(system.b)
    return record | {
        "preconditioner": solver.facts["preconditioner"],
        "iterations": result.iterations,
        "stop": result.stop,
        "converged": result.converged,
        "residual": float(residual),
    }


def iterations_within(limit: float, system: System, name: str) -> int:
    """About so many fit into so many microseconds."""
    solver = system.solver(preconditioner=name, max_iterations=TRIAL)
    solver.solve(system.b, check=False)
    record: Record = {}
    with timing(record):
        done = solver.solve(system.b, check=False).iterations
    return max(round(limit * done / time_of(record)), TRIAL)


def time_named(system: System, name: str, limit: float | None) -> Record | None:
    """Nothing if it does not suit the matrix, or does not converge within about the limit."""
    try:
        cap = {"max_iterations": iterations_within(limit, system, name)} if limit else {}
        first = time_solve(system, preconditioner=name, **cap)
    except ValueError:
        return None
    if not first["converged"]:
        return None
    return min(first, time_solve(system, preconditioner=name), key=time_of)


def time_system(name: str) -> Record:
    system = read_system(name)
    automatic = min(time_solve(system), time_solve(system), key=time_of)
    # Only a matrix with hubs has no room for its factors, and takes long to find that out.
    names = ITERATIVE if name == "scale_free" else (*ITERATIVE, "direct")
    uncapped = ("direct", automatic["preconditioner"])
    limit = 1.5 * time_of(automatic)
    named = (time_named(system, each, None if each in uncapped else limit) for each in names)
    return {"matrix": name, "auto": automatic, "named": [record for record in named if record]}


if __name__ == "__main__":
    systems = [time_system(name) for name in sys.argv[1:]]
    print(json.dumps({"device": spgpu.device().name, "systems": systems}, indent=1))
