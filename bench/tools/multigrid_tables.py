"""The tables on multigrid. docs/performance-solvers.md says how the peers were measured."""

from statistics import geometric_mean

from cells import Table, micro, times
from runs import Record, Run, name_of, time_of
from solver_tables import solves_in

# The solve, and the set-up with it, in milliseconds: hypre's, and then AmgX's.
PEERS = {
    "poisson7:200": ((72.2, 178), (60.6, 166)),
    "poisson27:128": ((28.3, 75), (23.5, 71)),
    "poisson5:3000": ((72.9, 180), (58.1, 170)),
    "anisotropic:160": ((38.4, 100), (31.6, 102)),
    "jumps:160": ((46.3, 112), (36.2, 106)),
    "convection:160": ((119, 227), (105, 206)),
    "solid:64": ((94.8, 159), (430, 446)),
    "bracket-poisson.mtx": ((31.3, 64), (23.9, 51)),
    "bracket-solid.mtx": ((129, 162), (506, 514)),
    "poisson7:48": ((8.7, 23), (5.9, 17)),
}
SMALL = "poisson7:48"
TIMES = {"microseconds": 0, "total_microseconds": 1}  # Our keys, and their places in those pairs.


def solves() -> list[Record]:
    found = solves_in("multigrid", "multigrid-convection")
    return [found[matrix] for matrix in PEERS]


def gain(solve: Record, key: str) -> float:
    return float(1000 * min(peer[TIMES[key]] for peer in PEERS[solve["matrix"]]) / solve[key])


def gains_on_large(key: str) -> list[float]:
    return [gain(solve, key) for solve in solves() if solve["matrix"] != SMALL]


def multigrid_headline() -> Table:
    return [
        ["Speed against the better of hypre and AmgX, fp64", "Mean", "Least", "Most"],
        *(
            [label, *(times(pick(gains_on_large(key))) for pick in (geometric_mean, min, max))]
            for label, key in zip(["Solve", "Set-up and solve"], TIMES, strict=True)
        ),
    ]


def multigrid() -> Table:
    return [
        ["Problem", "Iterations", "Set-up", "Solve", "Set-up and first solve"],
        *(
            [
                name_of(solve),
                str(solve["iterations"]),
                micro(solve["setup_microseconds"] / 1000),
                *(f"{micro(solve[key] / 1000)} ({times(gain(solve, key))})" for key in TIMES),
            ]
            for solve in solves()
        ),
        [
            "Mean of the nine large ones",
            *[""] * 2,
            *(times(geometric_mean(gains_on_large(key))) for key in TIMES),
        ],
    ]


def multigrid_random() -> Table:
    keys = ("setup_microseconds", *TIMES)
    return [
        ["Problem", "Iterations", "Set-up", "Solve", "Set-up and first solve"],
        *(
            [name_of(solve), str(solve["iterations"]), *(micro(solve[key] / 1000) for key in keys)]
            for solve in solves_in("multigrid-random", "multigrid-wind").values()
        ),
    ]


def multigrid_columns() -> Table:
    run = Run("multigrid-columns")
    table = [["Method", "One column", "16 columns", "Over `cg`'s one"]]
    (single,) = run.select("solves", method="cg", columns=1)
    for many in run.select("solves", columns=16, converged=True):
        (one,) = run.select("solves", method=many["method"], columns=1)
        cells = [micro(time_of(solve) / 1000) for solve in (one, many)]
        table.append([f"`{many['method']}`", *cells, f"{time_of(many) / time_of(single):.1f}"])
    return table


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
