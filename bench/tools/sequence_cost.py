"""Times long sequences of solves with one matrix, and prints JSON.

usage: sequence_cost.py NAME...
"""

import json
import sys

import cupy
import cupyx.scipy.sparse as sparse

import spgpu
from python_cost import poisson7
from runs import Record
from systems import System, read_system, timing

SIDES = 100
STEPS = 60
POINTS = 128


def time_right_sides(name: str, system: System) -> Record:
    def time_with(preconditioner: str) -> Record:
        random = cupy.random.default_rng(1)
        record: Record = {}
        with timing(record):
            solver = system.solver(preconditioner=preconditioner)
        for _ in range(SIDES):
            b = random.random(system.b.size)
            with timing(record):
                solver.solve(b)
        return record | {"preconditioner": solver.facts["preconditioner"]}

    for preconditioner in "jacobi", "amg":  # The first solve of each loads its kernels.
        system.solver(preconditioner=preconditioner, max_iterations=9).solve(system.b, check=False)
    return {"matrix": name, "auto": time_with("auto"), "amg": time_with("amg")}


def time_steps(turns: float, history: int) -> Record:
    """Of diffusion, whose source goes round a circle so many times."""
    mass = 20 / POINTS**2
    a = poisson7(POINTS) + mass * sparse.identity(POINTS**3, format="csr")
    x, y, z = (axis.ravel() for axis in cupy.indices((POINTS,) * 3) / POINTS - 0.5)
    record: Record = {"turns": turns, "history": history, "iterations": 0}
    with timing(record):
        solver = System(a, None).solver(guess_history=history)
    u = cupy.zeros(a.shape[0])
    for angle in cupy.linspace(0, 2 * cupy.pi * turns, STEPS):
        squared = (x - cupy.cos(angle) / 4) ** 2 + (y - cupy.sin(angle) / 4) ** 2 + z**2
        b = mass * u + cupy.exp(-squared / 0.02)
        with timing(record):
            result = solver.solve(b, x0=u)
        u = result.x
        record["iterations"] += result.iterations
    return record


if __name__ == "__main__":
    grids = {f"poisson7:{side}": System(poisson7(side), cupy.ones(side**3)) for side in (48, 128)}
    systems = grids | {name: read_system(name) for name in sys.argv[1:]}
    document = {
        "device": spgpu.device().name,
        "right_sides": [time_right_sides(name, system) for name, system in systems.items()],
        "steps": [time_steps(turns, history) for turns in (0.1, 0.25, 1) for history in (0, 8)],
    }
    print(json.dumps(document, indent=1))
