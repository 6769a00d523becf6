"""The tables of the direct solver."""

from statistics import geometric_mean

from cells import Table, micro, times
from runs import Record, Run, load, name_of, time_of

STEPS = {
    "In all": "total_microseconds",
    "Factoring again": "refactoring_microseconds",
    "A solve": "microseconds",
    "16 columns": "block_microseconds",
}
BYTES = {"double": 8, "complex-double": 16}


def gain(solve: Record, key: str) -> float:
    return float(solve["cudss"][key] / solve["direct"][key])


def table_of(part: str) -> Table:
    solves = Run(part).select("solves", converged=True)

    def line(solve: Record) -> list[str]:
        ours = solve["direct"]
        entries = ours["factor_entries"]
        return [
            name_of(solve),
            *(f"{micro(ours[key] / 1000)} ({times(gain(solve, key))})" for key in STEPS.values()),
            f"{entries / 1e6:.1f} M ({1 / gain(solve, 'factor_entries'):.2f})",
            f"{ours['peak_bytes'] / (BYTES[solve['type']] * entries):.2f}",
            micro(solve["total_microseconds"] / 1000),
        ]

    def mean(key: str) -> float:
        return geometric_mean(gain(solve, key) for solve in solves)

    means = [*(times(mean(key)) for key in STEPS.values()), f"{1 / mean('factor_entries'):.2f}"]
    return [
        ["System", *STEPS, "Entries", "Peak memory", "As a solver"],
        *map(line, solves),
        ["Mean", *means, "", ""],
    ]


def direct() -> Table:
    return table_of("direct")


def pivoted() -> Table:
    return table_of("pivoted")


def batches() -> Table:
    return [
        ["Systems", "Grid", "Time", "PyTorch's dense solver"],
        *(
            [
                f"{batch['systems']:,}",
                f"{batch['points']} × {batch['points']}",
                micro(time_of(batch) / 1000),
                f"{micro(batch['torch_microseconds'] / 1000)}"
                f" ({times(batch['torch_microseconds'] / time_of(batch))})",
            ]
            for batch in load("batches")["batches"]
        ),
    ]


def direct_headline() -> Table:
    solves = [
        one for part in ("direct", "pivoted") for one in Run(part).select("solves", converged=True)
    ]
    names = {"In all": "Analysis, factorisation and a solve"}

    def line(step: str) -> list[str]:
        gains = [gain(solve, STEPS[step]) for solve in solves]
        return [names.get(step, step), *(times(of(gains)) for of in (geometric_mean, min, max))]

    return [["Speed against cuDSS, fp64", "Mean", "Least", "Most"], *map(line, list(STEPS)[:3])]
