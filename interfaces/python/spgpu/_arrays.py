"""Dense arrays, whichever library they come from."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._devices import HOST, name_of
from ._options import DType

Shape = tuple[int, ...]

#: CUDA's stream 0, by the name that both DLPack and the library know it by.
LEGACY_STREAM = 1


class Kind(ABC):
    """The arrays of one library on one device."""

    device = HOST
    #: Whether the library orders its later work, and the freeing of arrays, after `stream`.
    follows_stream = False

    def stream(self) -> tuple[int, object]:
        """Where calls on its arrays are queued, and what keeps that stream alive."""
        return LEGACY_STREAM, None

    @abstractmethod
    def describe(self, array: Any) -> "Block": ...

    @abstractmethod
    def empty(self, shape: Shape, dtype: DType, order: str) -> "Block": ...

    @abstractmethod
    def assign(self, target: Any, source: Any) -> None:
        """Copies an array of any type and strides, or a number, into one of its own making."""

    def mark_written(self, array: Any) -> None:  # noqa: B027 - most libraries do not care.
        """For a caller's array whose memory the library has changed."""

    def give(self, array: Any) -> Any:
        """What the caller gets for an array of its own making."""
        return array


@dataclass(slots=True)
class Block:
    """An array, which it keeps alive."""

    kind: Kind
    array: Any
    shape: Shape
    dtype: DType
    address: int
    order: str  #: "F", or else "C", if the library can read it as it lies; else empty.

    @property
    def count(self) -> int:
        return self.shape[1] if len(self.shape) == 2 else 1

    @property
    def size(self) -> int:
        """In bytes."""
        return math.prod(self.shape) * self.dtype.itemsize

    def require_rows(self, name: str, rows: int) -> None:
        if len(self.shape) not in (1, 2) or self.shape[0] != rows:
            raise ValueError(
                f"{name} has the shape {self.shape}, but must be a vector or a block of {rows} rows"
            )

    def dense(self, dtype: DType, order: str = "") -> "Block":
        """Itself, or else a copy. Without an order, either will do."""
        if self.dtype == dtype and self.order and order in ("", self.order):
            return self
        if not np.can_cast(self.dtype, dtype, "same_kind"):
            raise TypeError(f"values of {self.dtype} cannot stand for {dtype}")
        copy = self.kind.empty(self.shape, dtype, order or self.order or "F")
        self.kind.assign(copy.array, self.array)
        return copy

    def copy(self) -> "Block":
        copy = self.kind.empty(self.shape, self.dtype, "F")
        self.kind.assign(copy.array, self.array)
        return copy

    def copy_to(self, target: "Block") -> None:
        """Fills the first columns of a column-major block of any kind, and waits."""
        source = self.dense(target.dtype, "F")
        wait_for(target.kind)
        kind = target.kind if self.kind.device == HOST else self.kind
        _core.copy(kind.device, kind.stream()[0], target.address, source.address, source.size)

    def give(self) -> Any:
        return self.kind.give(self.array)


def wait_for(kind: Kind) -> None:
    if kind.device != HOST:
        _core.synchronize(kind.device, kind.stream()[0])


class Transfer:
    """Lends one kind's blocks to a call. Those on the host visit the GPU, and others stay put."""

    __slots__ = ("device", "stream", "stream_owner", "_kind", "_copies")

    def __init__(self, kind: Kind, device: int) -> None:
        if kind.device != device and kind.device != HOST:
            raise ValueError(
                f"the array is on {name_of(kind.device)}, but the matrix on {name_of(device)}"
            )
        self.device = device
        self.stream, self.stream_owner = kind.stream()
        self._kind = kind
        self._copies: list[tuple[_core.Memory, Block, bool]] = []

    def lend(self, block: Block, is_read: bool = True, is_written: bool = False) -> int:
        """Where the device finds it."""
        if self._kind.device == self.device:
            return block.address
        memory = _core.Memory(self.device, block.size)
        self._copies.append((memory, block, is_written))
        if is_read:
            _core.copy(self.device, self.stream, memory.address, block.address, block.size)
        return memory.address

    def finish(self) -> None:
        if self._kind.follows_stream or self.device == HOST:
            return
        _core.synchronize(self.device, self.stream)
        for memory, block, is_written in self._copies:
            if is_written:
                _core.copy(self.device, self.stream, block.address, memory.address, block.size)
