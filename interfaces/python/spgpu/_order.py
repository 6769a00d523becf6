"""Which of a matrix's entries each new value is for."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ._arrays import Block
from ._kinds import NUMPY, block_of, on_host
from ._options import DType
from ._sparse import Entries, entries_of, is_tensor

_ADVICE = "so it is unclear which entry each value is for; pass the sparse matrix itself"


class Order:
    """The positions of some entries, in their order. It keeps copies, beside the originals."""

    def __init__(self, entries: Entries) -> None:
        self._entries = replace(entries, rows=entries.rows.copy(), columns=entries.columns.copy())
        self._entries.values = self._entries.columns  # So that it keeps no values alive.

    def holds_for(self, entries: Entries) -> bool:
        own = self._entries
        return own.is_csr == entries.is_csr and all(
            mine.kind is theirs.kind
            and mine.shape == theirs.shape
            and bool((mine.array == theirs.array).all())
            for mine, theirs in ((own.rows, entries.rows), (own.columns, entries.columns))
        )

    def keys(self) -> Any:
        """A number for each entry, which rises row by row."""
        entries, index = self._entries, np.dtype(np.int64)
        rows, columns = (
            on_host(block.array, index).array for block in (entries.rows, entries.columns)
        )
        if entries.is_csr:
            rows = np.repeat(np.arange(entries.shape[0]), np.diff(rows))
        return rows * entries.shape[1] + columns


class Placement:
    """Brings the values of entries in one order into another."""

    def __init__(self, source: Order, target: Order, cols: int) -> None:
        self.source = source
        given, wanted = source.keys(), target.keys()
        keys, firsts = np.unique(wanted, return_index=True)
        found = np.searchsorted(keys, given)
        if (strays := np.flatnonzero(np.append(keys, -1)[found] != given)).size:
            position = divmod(int(given[strays[0]]), cols)
            raise ValueError(f"the new matrix has an entry at {position}, where the old has none")
        self._places = firsts[found]
        self._count = wanted.size
        self._is_identity = np.array_equal(self._places, np.arange(wanted.size))

    def place(self, values: Block, dtype: DType) -> Block:
        """Duplicates are summed, and an entry that has no value becomes 0."""
        if self._is_identity:
            return values.dense(dtype)
        placed = np.zeros(self._count, dtype)
        np.add.at(placed, self._places, on_host(values.array, dtype).array)
        return NUMPY.describe(placed)


class ValueOrder:
    """That in which an updatable matrix takes its values."""

    def __init__(self, entries: Entries, source: Any = None) -> None:
        self._order = Order(entries)
        self._placement: Placement | None = None
        #: What the matrix was made from, if sorting would change the order of its values.
        self._unsorted = None if source is None or _says_sorted(source) else source

    def values_of(self, a: Any, shape: tuple[int, int], dtype: DType) -> Block:
        entries = entries_of(a)
        if entries.shape != shape:
            raise ValueError(f"the new matrix has the shape {entries.shape}, but the old {shape}")
        if self._order.holds_for(entries):
            return entries.values.dense(dtype)
        if self._placement is None or not self._placement.source.holds_for(entries):
            self._placement = Placement(Order(entries), self._order, shape[1])
        return self._placement.place(entries.values, dtype)

    def resolve(self, values: Any) -> Any:
        """An array if it is in this order, or else the sparse matrix whose own values it is.

        SciPy sorts a matrix in place in calls such as abs, and PyTorch gives only sorted values.
        """
        if self._unsorted is None:
            return values
        source = entries_of(self._unsorted)
        own = source.values if is_tensor(self._unsorted) else block_of(self._unsorted.data)
        given = block_of(values)
        if (given.address, given.shape, given.dtype) == (own.address, own.shape, own.dtype):
            return self._unsorted
        if not self._order.holds_for(source):
            raise ValueError(f"the matrix that this was made from has since been sorted, {_ADVICE}")
        if is_tensor(self._unsorted):
            keys = self._order.keys()
            # With duplicates, the coalesced values are fewer and cannot be mistaken for these.
            if np.unique(keys).size == keys.size and np.any(np.diff(keys) < 0):
                raise ValueError(f"this was made from a tensor that coalesce reorders, {_ADVICE}")
            self._unsorted = None
        return values


def _says_sorted(a: Any) -> bool:
    if is_tensor(a):
        return "coo" not in str(a.layout) or bool(a.is_coalesced())
    if getattr(a, "format", None) == "coo":
        return bool(a.has_canonical_format)
    return bool(getattr(a, "has_sorted_indices", True))
