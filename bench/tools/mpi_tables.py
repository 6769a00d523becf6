"""The tables of docs/mpi.md. That page states the estimate's model."""

import math

from runs import Run, load, name_of

Table = list[list[str]]

WAIT_MICROSECONDS = 10
HOP_MICROSECONDS = 3
LINK_BYTES_PER_MICROSECOND = 25e3


def mpi_cost() -> Table:
    run = load("mpi")
    plain, divided = run["without_mpi_microseconds"], run["iteration_microseconds"]
    return [
        ["An iteration of CG on", "Without MPI", "With one rank"],
        [name_of(run), f"{plain:.1f} µs", f"{divided:.1f} µs ({divided / plain:.3f}×)"],
    ]


def alone(rows: float) -> float:
    """An iteration's time on one GPU, on the line through two measured stencils."""
    small, large = (
        float(solve["iteration_microseconds"])
        for side in (32, 200)
        for solve in Run("solvers").select(
            "solves", matrix=f"stencil7:{side}:spd", method="cg", preconditioner="none", columns=1
        )
    )
    return small + (large - small) * (rows - 32**3) / (200**3 - 32**3)


def halo_bytes(rows: float) -> float:
    return 6 * 8 * math.pow(rows, 2 / 3)


def estimate(rows: float, gpus: int) -> float:
    copy_speed = 1000 * float(Run("solvers").document["copy_gigabytes_per_second"])
    halo = HOP_MICROSECONDS + 3 * halo_bytes(rows) / LINK_BYTES_PER_MICROSECOND
    exposed = max(0.0, halo - alone(rows) / 2)
    sums = 2 * HOP_MICROSECONDS * math.log2(gpus)
    return alone(rows) + 16 * rows / copy_speed + 4 * WAIT_MICROSECONDS + exposed + sums


def mpi_estimate() -> Table:
    table = [["GPUs", "200³ rows on each, estimated", "400³ rows in all, estimated"]]
    for gpus in (8, 32, 128, 512, 1024):
        cells = [
            f"{estimate(rows, gpus):.0f} µs ({alone(rows) / estimate(rows, gpus):.0%})"
            for rows in (200**3, 400**3 / gpus)
        ]
        table.append([f"{gpus:,}", *cells])
    return table
