"""What a solve tells its caller."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np


class Progress(NamedTuple):
    """What a monitor hears of each iteration. If it returns True, the solve ends."""

    iteration: int
    residual: float  #: Relative, as the method estimates it.
    column: int  #: Of b, or the number of an eigenpair.


Monitor = Callable[[Progress], object]


def listener_of(monitor: Monitor | None) -> Callable[[int, int, float], bool] | None:
    if monitor is None:
        return None

    def listen(column: int, iteration: int, residual: float) -> bool:
        answer = monitor(Progress(iteration, residual, column))
        # Not any true value, such as the count that a file's write returns.
        return answer is True or answer is np.True_

    return listen


@dataclass(frozen=True)
class Result:
    """Of a solve. For a block, all but x are those of the worst column."""

    x: Any
    converged: bool
    iterations: int
    residual: float  #: The true norm(b - A @ x) / norm(b).
    stop: str  #: "converged" or "rounding"; or "iterations", "stagnation", "monitor" and so on.
    message: str  #: Why it has not converged, and what to try next.


class ConvergenceError(RuntimeError):
    """A solve has missed its tolerance. `result` is what it would have returned."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result
