"""The libraries whose arrays the package knows. It imports none that the caller has not."""

import functools
import math
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._arrays import LEGACY_STREAM, Block, Kind, Shape
from ._devices import HOST
from ._options import DType

_DLPACK_KINDS = {0: "i", 1: "u", 2: "f", 5: "c", 6: "b"}
_DLPACK_CUDA = 2
_DLPACK_MANAGED = 13


def _order_of(shape: Shape, strides: Shape) -> str:
    """From strides in elements."""
    for order, step in ("F", 1), ("C", -1):
        lengths, steps = shape[::step], strides[::step]
        if all(
            n <= 1 or steps[axis] == math.prod(lengths[:axis]) for axis, n in enumerate(lengths)
        ):
            return order
    return ""


def _give_through(namespace: Any, array: Any) -> Any:
    return array if namespace is None else namespace.from_dlpack(array)


class NumPy(Kind):
    """Also those of any other library on the host, whose array API is then `namespace`."""

    def __init__(self, namespace: Any = None) -> None:
        self._namespace = namespace

    def describe(self, array: Any) -> Block:
        flags = array.flags
        order = "F" if flags.f_contiguous else "C" if flags.c_contiguous else ""
        return Block(
            self, array, array.shape, array.dtype, array.ctypes.data, order if flags.aligned else ""
        )

    def empty(self, shape: Shape, dtype: DType, order: str) -> Block:
        return self.describe(np.empty(shape, dtype, "C" if order == "C" else "F"))

    def assign(self, target: Any, source: Any) -> None:
        target[...] = source

    def give(self, array: Any) -> Any:
        return _give_through(self._namespace, array)


class CuPy(Kind):
    follows_stream = True

    def __init__(self, device: int) -> None:
        self.device = device
        self._cupy = sys.modules["cupy"]

    def stream(self) -> tuple[int, object]:
        stream = self._cupy.cuda.get_current_stream(self.device)
        return stream.ptr or LEGACY_STREAM, stream

    def describe(self, array: Any) -> Block:
        flags = array.flags
        order = "F" if flags.f_contiguous else "C" if flags.c_contiguous else ""
        return Block(self, array, array.shape, array.dtype, array.data.ptr, order)

    def empty(self, shape: Shape, dtype: DType, order: str) -> Block:
        if self._cupy.cuda.runtime.getDevice() != self.device:
            with self._cupy.cuda.Device(self.device):
                return self.empty(shape, dtype, order)
        array = self._cupy.ndarray(shape, dtype, order=order)
        return Block(self, array, shape, dtype, array.data.ptr, order)

    def assign(self, target: Any, source: Any) -> None:
        with target.device:
            target[...] = source


def require_untracked(torch: Any, tensor: Any) -> None:
    """PyTorch cannot see what the library does, so it would take the result for a constant."""
    has_tangent = torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None
    if has_tangent or (tensor.requires_grad and torch.is_grad_enabled()):
        raise ValueError("spgpu records no gradients or tangents; pass tensor.detach()")
    if torch.jit.is_tracing():
        raise RuntimeError(
            "torch.jit.trace cannot record a call of spgpu; make it outside the trace"
        )


class Torch(Kind):
    def __init__(self, place: Any) -> None:
        if place.type not in ("cpu", "cuda"):
            raise TypeError(f"a tensor must be on the CPU or a CUDA device, not on {place}")
        self.follows_stream = place.type == "cuda"
        self.device = place.index if self.follows_stream else HOST
        self._place = place
        self._torch = sys.modules["torch"]
        names = "bool uint8 int8 int16 int32 int64 float16 float32 float64 complex64 complex128"
        self._dtypes = {getattr(self._torch, name): np.dtype(name) for name in names.split()}
        self._own_types = {dtype: own for own, dtype in self._dtypes.items()}

    def stream(self) -> tuple[int, object]:
        if self.device == HOST:
            return super().stream()
        stream = self._torch.cuda.current_stream(self.device)
        return stream.cuda_stream or LEGACY_STREAM, stream

    def describe(self, array: Any) -> Block:
        if array.layout != self._torch.strided:
            raise TypeError(f"a vector or block must be dense, not {array.layout}")
        require_untracked(self._torch, array)
        shape = tuple(array.shape)
        dtype = self._dtypes.get(array.dtype)
        order = _order_of(shape, array.stride())
        # Such a tensor's memory does not hold the values that NumPy's type would read.
        if dtype is None or array.is_conj() or array.is_neg():
            order = ""
        if dtype is None:
            dtype = np.dtype(
                "F" if array.is_complex() else "f" if array.is_floating_point() else "l"
            )
        return Block(self, array, shape, dtype, array.data_ptr(), order)

    def empty(self, shape: Shape, dtype: DType, order: str) -> Block:
        turns = order == "F" and len(shape) == 2
        array = self._torch.empty(
            shape[::-1] if turns else shape, dtype=self._own_types[dtype], device=self._place
        )
        return Block(self, array.T if turns else array, shape, dtype, array.data_ptr(), order)

    def assign(self, target: Any, source: Any) -> None:
        target[...] = source

    def mark_written(self, array: Any) -> None:
        self._torch.autograd.graph.increment_version(array)


class DeviceArray:
    """A result on a GPU, for a library without the array API. Take it with its from_dlpack."""

    def __init__(self, device: int, shape: Shape, dtype: DType, order: str) -> None:
        self.shape = shape
        self.dtype = dtype
        self._device = device
        self._order = order
        self._memory = _core.Memory(device, math.prod(shape) * dtype.itemsize)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_CUDA, self._device

    def __dlpack__(self, *, stream: object = None) -> object:
        """Its values are finished, so no stream need wait."""
        code = next(code for code, kind in _DLPACK_KINDS.items() if kind == self.dtype.kind)
        return self._memory.to_dlpack(self.shape, self._order == "C", code, 8 * self.dtype.itemsize)


class Dlpack(Kind):
    """Those of any other library on a GPU."""

    def __init__(self, device: int, namespace: Any) -> None:
        self.device = device
        self._namespace = namespace

    def describe(self, array: Any) -> Block:
        borrowed = _core.Borrowed(array.__dlpack__(stream=LEGACY_STREAM))
        address, shape, strides, code, bits = borrowed.describe()
        if code not in _DLPACK_KINDS:
            raise TypeError("the array has a type that NumPy does not; convert it to float32")
        dtype = np.dtype(f"{_DLPACK_KINDS[code]}{bits // 8}")
        order = _order_of(tuple(shape), tuple(strides))
        return Block(self, borrowed, tuple(shape), dtype, address, order)

    def empty(self, shape: Shape, dtype: DType, order: str) -> Block:
        array = DeviceArray(self.device, shape, dtype, order)
        return Block(self, array, shape, dtype, array._memory.address, order)

    def assign(self, target: Any, source: Any) -> None:
        if isinstance(source, _core.Borrowed):
            raise TypeError(
                "spgpu cannot convert this library's arrays on a GPU; give it a contiguous one of "
                f"{target.dtype}, in the order {target._order}"
            )
        filled = NUMPY.describe(np.full(target.shape, source, target.dtype))
        _core.copy(self.device, LEGACY_STREAM, target._memory.address, filled.address, filled.size)

    def give(self, array: Any) -> Any:
        return _give_through(self._namespace, array)


NUMPY = NumPy()
_cupy_on = functools.cache(CuPy)
_torch_on = functools.cache(Torch)


def _through_dlpack(array: Any) -> Block:
    namespace = array.__array_namespace__() if hasattr(array, "__array_namespace__") else None
    place, number = array.__dlpack_device__()
    if place in (_DLPACK_CUDA, _DLPACK_MANAGED):
        return Dlpack(number, namespace).describe(array)
    return NumPy(namespace).describe(np.from_dlpack(array))


def is_from(library: str, name: str, given: type) -> bool:
    module = sys.modules.get(library)
    return module is not None and issubclass(given, getattr(module, name))


@functools.cache
def _reader_of(given: type) -> Callable[[Any], Block]:
    if is_from("cupy", "ndarray", given):
        return lambda array: _cupy_on(array.data.device_id).describe(array)
    if is_from("torch", "Tensor", given):
        return lambda array: _torch_on(array.device).describe(array)
    if issubclass(given, np.ma.MaskedArray):
        raise TypeError("a mask would be ignored; pass array.filled(0)")
    if hasattr(given, "tocoo"):
        raise TypeError("a vector or block must be dense; pass array.toarray()")
    if hasattr(given, "__dlpack__") and not issubclass(given, np.ndarray):
        return _through_dlpack
    return lambda array: NUMPY.describe(np.asarray(array))


def block_of(given: Any) -> Block:
    kind: type = type(given)
    return _reader_of(kind)(given)


def on_host(given: Any, dtype: DType) -> Block:
    """A column-major copy in NumPy."""
    block = block_of(given)
    copy = NUMPY.empty(block.shape, dtype, "F")
    block.copy_to(copy)
    return copy


def as_array(given: Any) -> Any:
    """With T, real and imag, which a list or a bare DLPack array gets from a copy in NumPy."""
    if hasattr(type(given), "T") and hasattr(type(given), "real"):
        return given
    return on_host(given, block_of(given).dtype).array
