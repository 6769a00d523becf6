"""The tables of the solvers, and of the sparse algebra and the factors under them."""

from statistics import geometric_mean

from cells import Table, micro, times
from runs import Record, Run, load, name_of, speedup, time_of


def sparse_products() -> Table:
    products = Run("sparse").select("sparse_products")
    gains = [time_of(product) / product["recompute_microseconds"] for product in products]
    return [
        ["Matrix", "Entries of A·A", "Time", "Recomputing"],
        *(
            [
                name_of(product),
                f"{product['nnz'] / 1e6:.0f} M",
                f"{micro(time_of(product) / 1000)} ({times(speedup(product))})",
                f"{micro(product['recompute_microseconds'] / 1000)} ({times(gain)})",
            ]
            for product, gain in zip(products, gains, strict=True)
        ),
        ["Mean", "", times(geometric_mean(map(speedup, products))), times(geometric_mean(gains))],
    ]


def factors() -> Table:
    records = Run("factors").select("factors")
    setups = [
        one["cusparse_csr"]["setup_microseconds"] / one["setup_microseconds"] for one in records
    ]
    return [
        ["Matrix", "Levels", "Set-up", "L and U solves", "8 columns", "Memory"],
        *(
            [
                name_of(one),
                str(one["levels"]),
                f"{micro(one['setup_microseconds'] / 1000)} ({times(setup)})",
                f"{micro(time_of(one) / 1000)} ({times(speedup(one))})",
                f"{one['block_microseconds'] / time_of(one):.2f}",
                f"{one['bytes'] / one['csr_bytes']:.2f}",
            ]
            for one, setup in zip(records, setups, strict=True)
        ),
        [
            "Mean",
            "",
            *(times(geometric_mean(gains)) for gains in (setups, map(speedup, records))),
            "",
            "",
        ],
    ]


def solves_in(*parts: str) -> dict[str, Record]:
    return {
        solve["matrix"]: solve
        for part in parts
        for solve in Run(part).select("solves", converged=True)
    }


def automatic() -> Table:
    jacobi = solves_in("problems", "problems-convection")
    multigrid = solves_in("multigrid", "multigrid-convection")
    total = "total_microseconds"
    heading = ["Problem", "Jacobi's iterations", "Its time", "auto ends with", "Its iterations"]
    return [
        [*heading, "Its time", "Over the better of `jacobi` and `amg`"],
        *(
            [
                name_of(solve),
                str(jacobi[matrix]["iterations"]),
                micro(jacobi[matrix][total] / 1000),
                f"{solve['solver']['method']}, {solve['solver']['preconditioner']}",
                str(solve["iterations"]),
                micro(solve[total] / 1000),
                f"{solve[total] / min(jacobi[matrix][total], multigrid[matrix][total]):.2f}",
            ]
            for matrix, solve in solves_in("automatic").items()
        ),
    ]


def solvers() -> Table:
    table = [["Matrix", "Method", "Columns", "Iterations", "Time, ms", "An iteration"]]
    for solve in Run("solvers").select("solves"):
        table.append(
            [
                name_of(solve),
                solve["method"],
                str(solve["columns"]),
                str(solve["iterations"]),
                f"{time_of(solve) / 1000:.1f}",
                micro(solve["iteration_microseconds"]),
            ]
        )
    return table


def solver_peers() -> Table:
    table = [["An iteration of CG on", "Ours", "Peer", "Peer in a graph"]]
    for solve in Run("solvers").select("solves", method="cg", preconditioner="none", columns=1):
        ours = solve["iteration_microseconds"]
        peers = [solve["peer_iteration_microseconds"], solve["peer_graph_iteration_microseconds"]]
        cells = [f"{micro(peer)} ({times(peer / ours)})" for peer in peers]
        table.append([name_of(solve), micro(ours), *cells])
    return table


def eigen() -> Table:
    return [
        ["Matrix", "Pairs", "Iterations", "Time, ms", "Peak memory, GB"],
        *(
            [
                name_of(search),
                str(search["count"]),
                str(search["iterations"]),
                micro(time_of(search) / 1000),
                f"{search['peak_bytes'] / 1e9:.1f}",
            ]
            for part in ("eigen-16", "eigen")
            for search in Run(part).select("eigenproblems", converged=True)
        ),
    ]


def python() -> Table:
    run = load("python")
    table = [["Call", "From Python", "Beside it", "Its time"]]
    for product in run["products"]:
        times_taken = (f"{micro(product[key])} µs" for key in ("microseconds", "c_microseconds"))
        table.append(
            [f"`A @ x`, {name_of(product)}", next(times_taken), "The C call", *times_taken]
        )
    for solve in run["solves"]:
        ours, peer = time_of(solve), solve["cupy_microseconds"]
        table.append(
            [
                f"`spgpu.solve`, {name_of(solve)}",
                f"{micro(ours / 1000)} ms",
                "CuPy's `cg`",
                f"{micro(peer / 1000)} ms ({times(peer / ours)})",
            ]
        )
    for upload in run.get("uploads", []):
        ours, resident = time_of(upload), upload["device_microseconds"]
        rate = upload["bytes"] / (ours - resident) / 1000
        table.append(
            [
                f"`spgpu.Matrix` of SciPy's {upload['bytes'] / 1e6:.0f} MB",
                f"{micro(ours / 1000)} ms ({rate:.0f} GB/s)",
                "The same of CuPy's",
                f"{micro(resident / 1000)} ms",
            ]
        )
    return table
