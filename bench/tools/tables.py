"""Each table of the docs, as rows of cells under a heading. Times are in microseconds."""

from collections.abc import Callable
from statistics import geometric_mean

from automatic_tables import everyday, everyday_headline, right_sides, time_steps
from cells import Table, micro, times
from direct_tables import batches, direct, direct_headline, pivoted
from mpi_tables import mpi_cost
from multigrid_tables import (
    multigrid,
    multigrid_columns,
    multigrid_costs,
    multigrid_growth,
    multigrid_headline,
    multigrid_random,
)
from runs import Record, Run, name_of, speedup, time_of
from solver_tables import automatic, eigen, factors, python, solver_peers, solvers, sparse_products

PEERS = ["cusparse_csr", "cusparse_best"]
BLOCKS = [(8, "col"), (32, "col"), (8, "row"), (32, "row")]


def timed(result: Record, peer: str = "cusparse_csr") -> str:
    return f"{micro(time_of(result))} ({times(speedup(result, peer))})"


def summary(label: str, results: list[Record], peer: str = "cusparse_csr") -> list[str]:
    ratios = [speedup(result, peer) for result in results]
    return [label, times(geometric_mean(ratios)), times(min(ratios)), times(max(ratios))]


def headline() -> Table:
    suite = Run("suite")
    lines = {
        "SpMV": suite.products(),
        "SpMV, transposed": Run("transposed").products(),
        "SpMM, column-major, 8 and 32 columns": suite.products(8) + suite.products(32),
        "SpMM, row-major, 8 and 32 columns": suite.products(8, "row") + suite.products(32, "row"),
    }
    return [
        ["Speed against cuSPARSE, fp64", "Its CSR: mean", "Least", "Most", "Its best format: mean"],
        *(
            [*summary(label, results), summary("", results, "cusparse_best")[1]]
            for label, results in lines.items()
        ),
    ]


def machine() -> Table:
    run = Run("suite").document
    speed = f"{run['copy_gigabytes_per_second']:.0f} GB/s"
    return [
        ["GPU", "Copy speed", "CUDA", "cuSPARSE", "cuBLAS"],
        [run["device"], speed, run["cuda"], run["cusparse"], run["cublas"]],
    ]


def spmv() -> Table:
    suite = Run("suite")
    results = suite.products()
    table = [["Matrix", "Stored as", "Floor", "Time", "To CSR", "To best"]]
    for result in results:
        (setup,) = suite.select("setups", matrix=result["matrix"], format="auto")
        own = [setup["stored_as"], micro(result["floor_microseconds"]), micro(time_of(result))]
        table.append([name_of(result), *own, *(times(speedup(result, peer)) for peer in PEERS)])
    return [*table, ["Mean", "", "", "", *(summary("", results, peer)[1] for peer in PEERS)]]


def transposed() -> Table:
    results = Run("transposed").products()
    peers = [*PEERS, "cusparse_flag"]
    rows = [
        [name_of(result), micro(time_of(result)), *(times(speedup(result, peer)) for peer in peers)]
        for result in results
    ]
    means = ["Mean", "", *(summary("", results, peer)[1] for peer in peers)]
    return [["Matrix", "Time", "To CSR", "To best", "To its flag alone"], *rows, means]


def side_by_side(headings: list[str], columns: list[list[Record]]) -> Table:
    rows = [[name_of(row[0]), *map(timed, row)] for row in zip(*columns, strict=True)]
    return [["Matrix", *headings], *rows, ["Mean", *(summary("", column)[1] for column in columns)]]


def spmm() -> Table:
    suite = Run("suite")
    return side_by_side(
        [f"{count}, {layout}-major" for count, layout in BLOCKS],
        [suite.products(*block) for block in BLOCKS],
    )


def types() -> Table:
    run = Run("types")
    cases = [
        (name, count) for name in ("float", "complex-float", "complex-double") for count in (1, 8)
    ]
    return side_by_side(
        [f"{name}, {count}" for name, count in cases],
        [run.products(count, type=name) for name, count in cases],
    )


def others() -> Table:
    run = Run("others")
    return side_by_side(["SpMV", "8 columns"], [run.products(), run.products(8)])


def structures() -> Table:
    run = Run("structures")
    columns = [
        run.products(),
        Run("structures-transposed").products(),
        run.products(8),
        run.products(8, "row"),
    ]
    return [
        ["Matrix", "Floor", "SpMV", "Transposed", "8, col-major", "8, row-major"],
        *(
            [
                name_of(row[0]),
                micro(row[0]["floor_microseconds"]),
                *(timed(result, "cusparse_best") for result in row),
            ]
            for row in zip(*columns, strict=True)
        ),
        ["Mean", "", *(summary("", column, "cusparse_best")[1] for column in columns)],
    ]


def meshes() -> Table:
    run = Run("meshes")
    columns = [run.products(), *(run.products(*block) for block in BLOCKS)]
    return [
        ["Matrix", "SpMV", *(f"{count}, {layout}-major" for count, layout in BLOCKS)],
        *(
            [name_of(row[0]), *(timed(result, "cusparse_best") for result in row)]
            for row in zip(*columns, strict=True)
        ),
        ["Mean", *(summary("", column, "cusparse_best")[1] for column in columns)],
    ]


def fewer_values() -> Table:
    fewer, whole = Run("fewer-values"), Run("all-values")
    table = [["Matrix", "Stored as", "SpMV", "With all values", "8 columns", "With all values"]]
    for setup in fewer.select("setups", format="auto"):
        table.append([name_of(setup), setup["stored_as"]])
        for count in 1, 8:
            (ours,), (plain,) = (
                run.products(count, matrix=setup["matrix"]) for run in (fewer, whole)
            )
            table[-1] += [timed(ours, "cusparse_best"), micro(time_of(plain))]
    return table


def growth() -> Table:
    """Each figure is per entry, over that of the suite's matrix of the same kind."""
    runs = Run("growth"), Run("suite")

    def figures(run: Run, setup: Record) -> list[float]:
        products = [time_of(run.products(count, matrix=setup["matrix"])[0]) for count in (1, 8)]
        totals = [*products, setup["creation_microseconds"], setup["bytes"], setup["peak_bytes"]]
        return [total / setup["nnz"] for total in totals]

    headings = ["SpMV", "8 columns", "Creation", "At rest", "Peak"]
    table = [["Matrix", "Entries", *headings, "SpMV's time"]]
    for large, small in zip(*(run.select("setups", format="auto") for run in runs), strict=False):
        pairs = zip(figures(runs[0], large), figures(runs[1], small), strict=True)
        ratios = [f"{new / old:.2f}" for new, old in pairs]
        (product,) = runs[0].products(matrix=large["matrix"])
        table.append([name_of(large), f"{large['nnz'] / 1e6:.0f} M", *ratios, timed(product)])
    return table


def real() -> Table:
    return side_by_side(["SpMV"], [Run("real").products()])


def single_storage() -> Table:
    suite, single = Run("suite"), Run("single-storage")
    table = [["Matrix", "SpMV", "8 columns"]]
    for result in single.products():
        pairs = [
            [time_of(run.products(count, matrix=result["matrix"])[0]) for run in (suite, single)]
            for count in (1, 8)
        ]
        table.append(
            [name_of(result), *(f"{micro(new)} ({times(old / new)})" for old, new in pairs)]
        )
    return table


def column_counts() -> Table:
    run = Run("columns")
    table = [
        ["Matrix", "Layout", "To the next multiple of 8", "Counts over 1.15", "To as many SpMVs"]
    ]
    for vector in run.products():
        for layout in ("col", "row"):
            results = run.select("results", matrix=vector["matrix"], layout=layout)
            time = {
                result["columns"]: time_of(result) for result in results if result["columns"] > 1
            }
            steps = {count: time[count] / time[-(-count // 8) * 8] for count in time}
            singles = {count: time[count] / count / time_of(vector) for count in time}
            worst = [
                f"{max(r.values()):.2f} at {max(r, key=r.__getitem__)}" for r in (steps, singles)
            ]
            over = sum(ratio > 1.15 for ratio in steps.values())
            table.append([name_of(vector), layout, worst[0], str(over), worst[1]])
    return table


def choice() -> Table:
    table = [["Run", "Products", "Over 5% behind", "The worst"]]
    for part in ("suite", "transposed", "types", "real", "others"):
        run = Run(part)
        pairs = [
            (result, run.best_forced(result)) for result in run.select("results", format="auto")
        ]
        behind = sum(time_of(own) > 1.05 * time_of(best) for own, best in pairs)
        own, best = max(pairs, key=lambda pair: time_of(pair[0]) / time_of(pair[1]))
        product = f"{name_of(own)}, {own['type']}, {own['columns']} {own['layout']}"
        worst = f"{product}: {micro(time_of(own))} to {best['format']}'s {micro(time_of(best))}"
        table.append([part, str(len(pairs)), str(behind), worst])
    return table


def set_up() -> Table:
    run, suite = Run("transposed"), Run("suite")
    table = [
        [
            "Matrix",
            "Creation",
            "New values",
            "Transpose",
            "At rest",
            "Peak",
            "Transpose's size",
            "Update map",
        ]
    ]
    for setup in run.select("setups", format="auto"):
        (product,) = suite.products(matrix=setup["matrix"])
        spans = [
            setup[f"{key}_microseconds"] / time_of(product)
            for key in ("creation", "set_values", "transpose")
        ]
        sizes = [
            setup[f"{key}bytes"] / setup["csr_bytes"]
            for key in ("", "peak_", "transpose_", "update_")
        ]
        table.append(
            [name_of(setup), *(f"{span:.1f}" for span in spans), *(f"{size:.2f}" for size in sizes)]
        )
    return table


def classic() -> Table:
    results = Run("classic").select("results")
    table = [["Matrix", "Format", "SpMV", "Of copy speed", "8 columns", "32 columns"]]
    for result in results:
        if result["columns"] != 1:
            continue
        blocks = [
            timed(other)
            for other in results
            if other["columns"] > 1
            and all(other[key] == result[key] for key in ("matrix", "format"))
        ]
        share = f"{result['format_floor_microseconds'] / time_of(result):.0%}"
        table.append(
            [
                name_of(result),
                result["format"].removeprefix("classic-"),
                timed(result),
                share,
                *blocks,
            ]
        )
    return table


def vectors() -> Table:
    run = Run("vectors")
    lengths = [result["elements"] for result in run.select("operations", operation="dot")]
    table = [["Call", *(f"{length:,}" for length in lengths), "Of copy speed at 8,000,000"]]
    for large in run.select("operations", elements=8000000):
        cells = []
        for result in run.select("operations", operation=large["operation"]):
            peer = result["cublas_microseconds"]
            cells.append(
                micro(time_of(result)) + (f" ({times(peer / time_of(result))})" if peer else "")
            )
        table.append(
            [
                f"`{large['operation']}`",
                *cells,
                f"{large['floor_microseconds'] / time_of(large):.0%}",
            ]
        )
    return table


def against_cublas(result: Record) -> float:
    return float(result["cublas_microseconds"]) / time_of(result)


def dense() -> Table:
    table = [["Call", "Type", "m × n × k", "Time", "To its floor", "To cuBLAS"]]
    for result in Run("dense").select("operations"):
        sizes = " × ".join(f"{result[key]:,}" for key in "mnk")
        is_square = result["operation"].startswith("gemm")
        floor = "" if is_square else f"{time_of(result) / result['floor_microseconds']:.2f}"
        table.append(
            [
                f"`{result['operation']}`",
                result["type"],
                sizes,
                micro(time_of(result)),
                floor,
                times(against_cublas(result)),
            ]
        )
    return table


def tall() -> Table:
    lines: dict[tuple[str, str, int], list[Record]] = {}
    for result in Run("tall").select("operations"):
        key = (result["operation"], result["type"], max(result["m"], result["k"]))
        lines.setdefault(key, []).append(result)
    widths = [str(result["n"]) for result in next(iter(lines.values()))]
    rows = [
        [f"`{name}`", kind, f"{length:,}", *(times(against_cublas(result)) for result in line)]
        for (name, kind, length), line in sorted(lines.items())
    ]
    return [["Product", "Type", "Rows", *widths], *rows]


TABLES: dict[str, Callable[[], Table]] = {
    table.__name__.replace("_", "-"): table
    for table in (
        headline,
        mpi_cost,
        machine,
        spmv,
        transposed,
        spmm,
        types,
        others,
        structures,
        meshes,
        fewer_values,
        growth,
        real,
        single_storage,
        column_counts,
        choice,
        set_up,
        classic,
        sparse_products,
        factors,
        multigrid,
        multigrid_costs,
        multigrid_growth,
        multigrid_headline,
        multigrid_random,
        multigrid_columns,
        direct,
        pivoted,
        batches,
        direct_headline,
        automatic,
        everyday,
        everyday_headline,
        right_sides,
        time_steps,
        solvers,
        solver_peers,
        eigen,
        python,
        vectors,
        dense,
        tall,
    )
}
