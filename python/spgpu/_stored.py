"""The library's matrix, with what the package keeps beside it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import _core
from ._arrays import Block, Kind, Transfer
from ._kinds import NUMPY, block_of, on_host
from ._options import DTYPES, DType
from ._sparse import entries_from


@dataclass(eq=False)
class Stored:
    """What a matrix shares with its transposes."""

    core: _core.Matrix
    kind: Kind  #: Of the arrays that it was made from.
    value_count: int
    is_updatable: bool = False
    hints: dict[str, Any] = field(default_factory=dict)
    promoted: dict[DType, Stored] = field(default_factory=dict)
    #: The streams that may still be reading its values, which new values must wait for.
    readers: dict[int, object] = field(default_factory=dict)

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

    def export(self) -> tuple[Any, Any, Any]:
        """The offsets, columns and values."""
        core = self.core
        offsets = np.empty(core.rows + 1, np.int64)
        columns = np.empty(core.entries, np.int32)
        values = np.empty(core.entries, DTYPES[core.type])
        core.export_csr(offsets.ctypes.data, columns.ctypes.data, values.ctypes.data)
        return offsets, columns, values

    def converted(self, device: int, dtype: DType, options: str = "") -> Stored:
        entries = entries_from((self.core.rows, self.core.cols), True, *self.export())
        copy = Stored(entries.create(device, dtype, options), self.kind, self.core.entries)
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
