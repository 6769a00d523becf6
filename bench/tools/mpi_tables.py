"""The tables of docs/mpi.md. That page states the estimate's model."""

import math

from cells import Table
from runs import load, name_of

HOP_MICROSECONDS = 3
LINK_BYTES_PER_MICROSECOND = 25e3


def mpi_cost() -> Table:
    table = [["An iteration of CG on", "Ordinary solver", "Distributed solver, on one rank"]]
    for case in load("mpi")["iterations"]:
        plain, distributed = case["ordinary_microseconds"], case["distributed_microseconds"]
        table.append([name_of(case), f"{plain:.1f} µs", f"{distributed:.1f} µs"])
    return table


def on_one_gpu(solver: str, rows: float) -> float:
    """An iteration's time, on the line through the two measured stencils."""
    small, large = load("mpi")["iterations"]
    key = f"{solver}_microseconds"
    slope = (large[key] - small[key]) / (large["rows"] - small["rows"])
    return float(small[key] + slope * (rows - small["rows"]))


def alone(rows: float) -> float:
    return on_one_gpu("ordinary", rows)


def halo_bytes(rows: float) -> float:
    return 6 * 8 * math.pow(rows, 2 / 3)


def estimate(rows: float, gpus: int) -> float:
    halo = HOP_MICROSECONDS + 3 * halo_bytes(rows) / LINK_BYTES_PER_MICROSECOND
    exposed = max(0.0, halo - alone(rows) / 2)
    sums = 2 * HOP_MICROSECONDS * math.log2(gpus)
    return on_one_gpu("distributed", rows) + exposed + sums


def mpi_estimate() -> Table:
    table = [["GPUs", "200³ rows on each, estimated", "400³ rows in all, estimated"]]
    for gpus in (8, 32, 128, 512, 1024):
        cells = [
            f"{estimate(rows, gpus):.0f} µs ({alone(rows) / estimate(rows, gpus):.0%})"
            for rows in (200**3, 400**3 / gpus)
        ]
        table.append([f"{gpus:,}", *cells])
    return table
