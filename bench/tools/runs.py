"""The results of one run of `spgpu bench --json`, for the tables of the docs."""

import json
from functools import cache
from pathlib import Path
from typing import Any

Record = dict[str, Any]


@cache
def load(part: str) -> Record:
    path = Path(__file__).parents[1] / "results" / f"{part}.json"
    return dict(json.loads(path.read_text(encoding="utf-8")))


class Run:
    def __init__(self, part: str) -> None:
        self.document = load(part)
        records = [
            *self.document["results"],
            *self.document["setups"],
            *self.document["operations"],
            *self.document["solves"],
            *self.document.get("sparse_products", []),
            *self.document.get("factors", []),
            *self.document.get("eigenproblems", []),
        ]
        if self.document["errors"] or not all(record["correct"] for record in records):
            raise ValueError(f"{part}.json holds a failed check")

    def select(self, kind: str, **wanted: object) -> list[Record]:
        return [record for record in self.document[kind] if wanted.items() <= record.items()]

    def products(self, columns: int = 1, layout: str = "col", **wanted: object) -> list[Record]:
        """Those of `auto`, unless another format is named."""
        return self.select(
            "results", **{"format": "auto", "columns": columns, "layout": layout, **wanted}
        )

    def best_forced(self, result: Record) -> Record:
        """The fastest of the named formats, for the same product."""
        same = {key: result[key] for key in ("matrix", "type", "op", "layout", "columns")}
        rivals = [other for other in self.select("results", **same) if other["format"] != "auto"]
        return min(rivals, key=time_of)


def time_of(record: Record) -> float:
    return float(record["microseconds"])


def speedup(result: Record, peer: str = "cusparse_csr") -> float:
    return time_of(result[peer]) / time_of(result)


def name_of(record: Record) -> str:
    return (
        "`"
        + str(record["matrix"]).removeprefix("./").removesuffix(".gz").removesuffix(".mtx")
        + "`"
    )
