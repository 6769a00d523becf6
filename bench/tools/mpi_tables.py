"""The tables of docs/mpi.md."""

from cells import Table
from runs import load, name_of


def mpi_cost() -> Table:
    table = [["An iteration of CG on", "Ordinary solver", "Distributed solver, on one rank"]]
    for case in load("mpi")["iterations"]:
        plain, distributed = case["ordinary_microseconds"], case["distributed_microseconds"]
        table.append([name_of(case), f"{plain:.1f} µs", f"{distributed:.1f} µs"])
    return table
