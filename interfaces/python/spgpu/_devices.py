"""Where the library runs, and what it needs at the start, fork and end of a process."""

import atexit
import contextlib
import ctypes
import operator
import os
from pathlib import Path
from typing import NamedTuple

from . import _core

HOST = -1
_AUTO = -2


class Device(NamedTuple):
    """A GPU or the host."""

    number: int  #: The GPU's, or -1 for the host.
    name: str
    reason: str  #: Why it was taken, and so why there is no GPU to use.


def device(choice: int | str = "auto") -> Device:
    """The device that "auto", "host" or a GPU's number stands for.

    "auto" is the current GPU, or the host if there is none to use.
    """
    if isinstance(choice, str):
        number = {"auto": _AUTO, "host": HOST}.get(choice)
    else:
        number = operator.index(choice)
    if number is None:
        raise ValueError(f"device is {choice!r}, but must be 'auto', 'host' or a GPU's number")
    return Device(*_core.describe_device(number))


def number_of(choice: int | str | None, home: int) -> int:
    """Without a choice, data that is on a GPU stays there."""
    if choice is None and home != HOST:
        return home
    return device("auto" if choice is None else choice).number


def name_of(number: int) -> str:
    return "the host" if number == HOST else f"GPU {number}"


def _enable_klu() -> None:
    """The last resort of auto is there if the build found SuiteSparse, and this machine has it."""
    with contextlib.suppress(OSError):
        library = ctypes.CDLL(str(Path(_core.__file__).with_name("libspgpu_cholmod.so.1")))
        _core.enable_klu(ctypes.cast(library.spgpuEnableKlu, ctypes.c_void_p).value or 0)


_enable_klu()
os.register_at_fork(after_in_child=_core.after_fork)
atexit.register(_core.before_exit)
