"""The tables of `auto` on the everyday systems, and over sequences of solves."""

from statistics import geometric_mean

from cells import Table, micro, times
from runs import Record, Run, load, name_of, time_of


def systems() -> list[Record]:
    found: list[Record] = load("everyday")["systems"]
    if not all(system["auto"]["converged"] for system in found):
        raise ValueError("everyday.json holds a failed solve")
    return found


def gains_over_cudss() -> dict[str, float]:
    """By the name of each system that it has solved."""
    totals = {
        name_of(solve): solve["cudss"]["total_microseconds"]
        for part in ("direct", "pivoted")
        for solve in Run(part).select("solves")
    }
    return {
        name_of(system): totals[name_of(system)] / time_of(system["auto"])
        for system in systems()
        if name_of(system) in totals
    }


def over_best_named(system: Record) -> float:
    return time_of(system["auto"]) / min(map(time_of, system["named"]))


def everyday() -> Table:
    gains = gains_over_cudss()
    return [
        ["System", "auto ends with", "Its time", "To cuDSS", "The best named", "Over that"],
        *(
            [
                name_of(system),
                system["auto"]["preconditioner"],
                micro(time_of(system["auto"]) / 1000),
                times(gains[name_of(system)]) if name_of(system) in gains else "",
                min(system["named"], key=time_of)["preconditioner"],
                f"{over_best_named(system):.2f}",
            ]
            for system in systems()
        ),
        [
            *("Mean", "", ""),
            times(geometric_mean(gains.values())),
            "",
            f"{geometric_mean(map(over_best_named, systems())):.2f}",
        ],
    ]


def everyday_headline() -> Table:
    gains = gains_over_cudss().values()
    return [
        ["Speed against cuDSS, fp64", "Mean", "Least", "Most"],
        ["With no options", *(times(of(gains)) for of in (geometric_mean, min, max))],
    ]


def right_sides() -> Table:
    return [
        ["Problem", "`amg`", "`auto`", "Over that"],
        *(
            [
                name_of(run),
                *(micro(time_of(run[name]) / 1000) for name in ("amg", "auto")),
                f"{time_of(run['auto']) / time_of(run['amg']):.2f}",
            ]
            for run in load("sequences")["right_sides"]
        ),
    ]


def time_steps() -> Table:
    runs = load("sequences")["steps"]
    return [
        ["Turns of the source", "Iterations", "With a history", "Time", "With a history"],
        *(
            [
                str(plain["turns"]),
                *(str(run["iterations"]) for run in (plain, helped)),
                micro(time_of(plain) / 1000),
                f"{micro(time_of(helped) / 1000)} ({times(time_of(plain) / time_of(helped))})",
            ]
            for plain, helped in zip(runs[::2], runs[1::2], strict=True)
        ),
    ]
