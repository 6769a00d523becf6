"""Many linear systems with one pattern."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _core
from ._arrays import Transfer
from ._devices import HOST, number_of
from ._kinds import block_of
from ._matrix import Matrix
from ._options import value_type, words_of
from ._results import ConvergenceError
from ._stored import OP_N

#: spgpuBatchResult_t
_RESULT = np.dtype([("stop", np.intc), ("residual", float), ("estimate", float)], align=True)


@dataclass(frozen=True)
class BatchResult:
    """x[k] is the solution of system k. The next four are NumPy's arrays, by the same index."""

    x: Any
    converged: Any
    #: "converged" or "rounding"; or "singular", "not-finite" or "stagnation".
    stop: Any
    residual: Any  #: The true norm(b - A @ x) / norm(b).
    error_estimate: Any  #: Of x, relative to its norm.
    message: str  #: How many have failed, and why the first has.


def solve_batch(
    a: Any,
    values: Any,
    b: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    device: int | str | None = None,
    check: bool = True,
) -> BatchResult:
    """Solves a system for each k, with the pattern of a, the entries values[k], and b[k].

    values[k] is in the order that Matrix.set_values takes, which for CSR is that of a.data.
    Each system is judged alone, and x[k] is NaN if it is singular or not finite. If any has failed
    it raises a ConvergenceError, whose result has all the others, unless check is false.
    """
    entries, right = block_of(values), block_of(b)
    if isinstance(a, Matrix) and a._op != OP_N:
        raise ValueError("a must be the matrix itself, since its transpose has no order of values")
    if not isinstance(a, Matrix):
        dtype = value_type(entries.dtype, right.dtype)
        home = max(entries.kind.device, right.kind.device)
        chosen = home if device is None and home != HOST else device
        a = Matrix(a, device=chosen, dtype=dtype, updatable=True)
    elif not a._stored.is_updatable:
        raise ValueError("a Matrix keeps the order of its values only with updatable=True")
    elif device is not None and number_of(device, HOST) != a.device:
        raise ValueError("a is an updatable Matrix, which keeps its own device")
    if a._stored.order is not None:
        a._stored.order.resolve(values)  # It refuses them if their order is in doubt.
    each, rows = a._stored.value_count, a.shape[0]
    if len(entries.shape) != 2 or entries.shape[1] != each:
        raise ValueError(f"values has the shape {entries.shape}, but each system needs {each}")
    count = entries.shape[0]
    if right.shape != (count, rows):
        raise ValueError(f"b has the shape {right.shape}, but must have {(count, rows)}")

    entries, right = entries.dense(a.dtype, "C"), right.dense(a.dtype, "C")
    x = right.kind.empty(right.shape, a.dtype, "C")
    results = np.empty(count, _RESULT)
    transfer, of_values = (Transfer(right.kind, a.device), Transfer(entries.kind, a.device))
    lent = of_values.lend(entries)
    if of_values.stream != transfer.stream:
        _core.synchronize(a.device, of_values.stream)
    complaint = _core.solve_batch(
        a._stored.core,
        transfer.stream,
        count,
        lent,
        each,
        transfer.lend(right),
        transfer.lend(x, False, True),
        words_of({"rtol": rtol, "atol": atol}),
        results.ctypes.data,
    )
    transfer.finish()
    words = np.array([_core.stop_word(stop) for stop in range(results["stop"].max(initial=0) + 1)])
    result = BatchResult(
        x.give(),
        converged=np.isin(words, ("converged", "rounding"))[results["stop"]],
        stop=words[results["stop"]],
        residual=results["residual"],
        error_estimate=results["estimate"],
        message=complaint.partition(": ")[2],
    )
    if check and complaint:
        raise ConvergenceError(result.message, result)
    return result
