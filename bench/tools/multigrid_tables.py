"""The tables on multigrid. docs/performance-solvers.md says how hypre was measured."""

from statistics import geometric_mean

from cells import Table, micro, times
from runs import Record, Run, name_of
from solver_tables import solves_in

# Iterations; the solve, and the set-up with it, in milliseconds.
HYPRE = {
    "poisson7:200": (15, 72, 180),
    "poisson27:128": (13, 28, 74),
    "poisson5:3000": (15, 72, 178),
    "anisotropic:160": (12, 39, 100),
    "jumps:160": (16, 47, 114),
    "convection:160": (16, 121, 230),
    "solid:64": (46, 96, 165),
    "bracket-poisson.mtx": (20, 30, 62),
    "bracket-solid.mtx": (94, 128, 164),
    "poisson7:48": (12, 8.7, 23),
}
SMALL = "poisson7:48"
TIMES = {"microseconds": 1, "total_microseconds": 2}  # Our keys, and their places in hypre's rows.


def solves() -> list[Record]:
    found = solves_in("multigrid", "multigrid-convection")
    return [found[matrix] for matrix in HYPRE]


def gain(solve: Record, key: str) -> float:
    return float(1000 * HYPRE[solve["matrix"]][TIMES[key]] / solve[key])


def gains_on_large(key: str) -> list[float]:
    return [gain(solve, key) for solve in solves() if solve["matrix"] != SMALL]


def multigrid_headline() -> Table:
    return [
        ["Speed against hypre, fp64", "Mean", "Least", "Most"],
        *(
            [label, *(times(pick(gains_on_large(key))) for pick in (geometric_mean, min, max))]
            for label, key in zip(["Solve", "Set-up and solve"], TIMES, strict=True)
        ),
    ]


def multigrid() -> Table:
    return [
        ["Problem", "Iterations", "hypre's", "Set-up", "Solve", "Set-up and first solve"],
        *(
            [
                name_of(solve),
                str(solve["iterations"]),
                str(HYPRE[solve["matrix"]][0]),
                micro(solve["setup_microseconds"] / 1000),
                *(f"{micro(solve[key] / 1000)} ({times(gain(solve, key))})" for key in TIMES),
            ]
            for solve in solves()
        ),
        [
            "Mean of the nine large ones",
            *[""] * 3,
            *(times(geometric_mean(gains_on_large(key))) for key in TIMES),
        ],
    ]


def multigrid_costs() -> Table:
    return [
        ["Problem", "Levels", "Operator complexity", "New values", "Memory of the levels", "Peak"],
        *(
            [
                name_of(solve),
                str(solve["solver"]["levels"]),
                f"{solve['solver']['operator_complexity']:.2f}",
                f"{solve['new_values_microseconds'] / solve['setup_microseconds']:.0%}",
                f"{solve['solver']['bytes'] / solve['csr_bytes']:.2f}",
                f"{solve['peak_bytes'] / solve['csr_bytes']:.2f}",
            ]
            for solve in solves()
        ),
    ]


def multigrid_growth() -> Table:
    table = [["Problem", "Iterations", "Set-up", "An iteration", "Memory of the levels", "Peak"]]
    for solve in Run("multigrid-growth").select("solves", converged=True):
        rows = solve["solver"]["level_rows"][0]
        table.append(
            [
                name_of(solve),
                str(solve["iterations"]),
                f"{1000 * solve['setup_microseconds'] / rows:.1f}",
                f"{1000 * solve['iteration_microseconds'] / rows:.2f}",
                f"{solve['solver']['bytes'] / rows:.0f}",
                f"{solve['peak_bytes'] / rows:.0f}",
            ]
        )
    return table
