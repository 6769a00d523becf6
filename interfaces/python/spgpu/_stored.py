"""The library's matrix, with what the package keeps beside it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import numpy as np

from . import _core
from ._arrays import Block, Kind, Transfer, wait_for
from ._kinds import NUMPY, block_of, on_host
from ._options import DTYPES, DType
from ._order import ValueOrder
from ._sparse import Entries, entries_from

OP_N, OP_T, OP_C = range(3)


@dataclass(eq=False)
class Stored:
    """What a matrix shares with its transposes."""

    core: _core.Matrix
    kind: Kind  #: Of the arrays that it was made from.
    value_count: int
    is_updatable: bool = False
    order: ValueOrder | None = None  #: None for that of export, until it is needed.
    hints: dict[str, Any] = field(default_factory=dict)
    promoted: dict[DType, Stored] = field(default_factory=dict)
    #: The streams that may still be reading its values, which new values must wait for.
    readers: dict[int, object] = field(default_factory=dict)
    #: The copies that the package has made for its own use, and that must get its new values.
    followers: WeakSet[Stored] = field(default_factory=WeakSet)
    source: Stored | None = None  #: What such a copy follows.
    is_recomputed: bool = False  #: By the library, rather than from the source's exported values.

    def transfer(self, kind: Kind) -> Transfer:
        transfer = Transfer(kind, self.core.device)
        if self.is_updatable:
            self.readers[transfer.stream] = transfer.stream_owner
        return transfer

    def wait_for_readers(self, but: int = 0) -> None:
        for stream, _owner in list(self.readers.items()):
            if stream != but:
                _core.synchronize(self.core.device, stream)
                self.readers.pop(stream, None)

    def set_values(self, block: Block) -> None:
        is_local = block.kind.device == self.core.device
        stream = block.kind.stream()[0] if is_local else 0
        if not is_local:
            wait_for(block.kind)
        self.wait_for_readers(but=stream)
        self.core.set_values(stream, block.address)
        _core.synchronize(self.core.device, stream)  # The next call may be on any stream.
        self._pass_values_on()

    def _pass_values_on(self) -> None:
        self.promoted.clear()
        for copy in list(self.followers):
            if copy.is_recomputed:
                copy.wait_for_readers()
                copy.core.recompute()
                copy._pass_values_on()
            else:
                copy.set_values(NUMPY.describe(self.export()[2]).dense(DTYPES[copy.core.type]))

    def follow(self, source: Stored) -> None:
        if self.is_updatable and source.is_updatable:
            self.source = source
            source.followers.add(self)

    def copied(self, op: int) -> Stored:
        """A copy or a transpose on the same device, which follows its values."""
        core = self.core.transposed(op, "updatable=yes" if self.is_updatable else "")
        copy = Stored(core, self.kind, core.entries, self.is_updatable, is_recomputed=True)
        copy.follow(self)
        if op == OP_N:
            copy.set_hints(self.hints)
        return copy

    def export(self) -> tuple[Any, Any, Any]:
        """The offsets, columns and values."""
        core = self.core
        offsets = np.empty(core.rows + 1, np.int64)
        columns = np.empty(core.entries, np.int32)
        values = np.empty(core.entries, DTYPES[core.type])
        core.export_csr(offsets.ctypes.data, columns.ctypes.data, values.ctypes.data)
        return offsets, columns, values

    def entries(self) -> Entries:
        return entries_from((self.core.rows, self.core.cols), True, *self.export())

    def converted(self, device: int, dtype: DType, options: str = "") -> Stored:
        copy = Stored(self.entries().create(device, dtype, options), self.kind, self.core.entries)
        copy.set_hints(self.hints)
        return copy

    def set_hints(self, hints: dict[str, Any]) -> None:
        for name, given in hints.items():
            if given is None:
                continue
            if name == "constraint_rows":
                block = _row_numbers(given, self.core.rows)
            else:
                is_real = name == "coordinates"
                block = on_host(given, np.dtype(float) if is_real else DTYPES[self.core.type])
                block.require_rows(name, max(block.shape[:1] or [1]) if is_real else self.core.rows)
            self.core.set_hint(name, block.shape[0], block.count, block.address)
            self.hints[name] = block.array
            self.promoted.clear()


def _row_numbers(given: Any, rows: int) -> Block:
    """From numbers or a mask."""
    is_mask = block_of(given).dtype == bool
    numbers = on_host(given, np.dtype(np.int64)).array
    if numbers.ndim != 1 or (is_mask and numbers.size != rows):
        raise ValueError(f"constraint_rows must be a list of rows, or a mask for all {rows}")
    if np.any((numbers < 0) | (numbers >= max(rows, 2))):
        raise ValueError(f"constraint_rows must be from 0 to {rows - 1}")
    return NUMPY.describe((np.flatnonzero(numbers) if is_mask else numbers).astype(np.int32))
