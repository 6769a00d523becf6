"""Linear systems."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from . import _core
from ._arrays import Block, Transfer
from ._devices import number_of
from ._kinds import NUMPY, block_of, on_host
from ._matrix import as_matrix
from ._operators import Function, applier_of, as_operator, is_operator
from ._options import CODES, Facts, facts_of, words_of
from ._preconditioner import attach, name_of
from ._results import ConvergenceError, Monitor, Result, listener_of
from ._stored import OP_C, OP_N, OP_T

_Listener = Callable[[int, int, float], bool]
_OPERATIONS = {"N": OP_N, "T": OP_T, "H": OP_C}
_MILDNESS = {"monitor": 1, "rounding": 2, "converged": 3}


class Solver:
    """Solves A @ x = b for one b after another, and keeps its set-up between them.

    a is a Matrix, anything that makes one, an Operator or a LinearOperator. A matrix that is not
    square is solved in the least-squares sense.

    method is "auto", "cg", "bicgstab", "gmres", "fgmres", "minres", "lsqr", "block-cg" or
    "block-gmres". preconditioner is a name as for Preconditioner, or None; or such an object; or a
    function or matrix that applies an approximate inverse.

    Any other keyword is one of the solver's options, such as rtol, atol and max_iterations, or
    one of Matrix, such as coordinates. One thread at a time may use a solver.

    As an operator it is the inverse of A, so it can precondition another solver, or serve SciPy.
    """

    __array_ufunc__ = None

    def __init__(
        self, a: Any, *, method: str = "auto", preconditioner: Any = "auto", **options: Any
    ) -> None:
        self._function: Function | None = None
        core = None
        if is_operator(a):
            operator = as_operator(a)
            self._function = operator.matvec
            self.shape: tuple[int, ...] = operator.shape
            self.dtype = operator.dtype
            self.device = number_of(options.pop("device", None), operator._kind.device)
        else:
            matrix = as_matrix(a, options)
            self._stored = matrix._plain()  # A copy gets new values only while it is held.
            core = self._stored.core
            self.shape, self.dtype, self.device = matrix.shape, matrix.dtype, matrix.device
        words = words_of({"method": method, "preconditioner": name_of(preconditioner), **options})
        self._core = _core.Solver(self.device, CODES[self.dtype], self.shape[0], core, words)
        self._is_tolerance_given = options.get("rtol") is not None or bool(options.get("atol"))
        self._inverse = attach(self._core, preconditioner, self.device, self.dtype)

    @property
    def facts(self) -> Facts:
        """The method and the preconditioner in use, the reason for them, and their options."""
        return facts_of(self._core.facts())

    def solve(
        self,
        b: Any,
        x0: Any = None,
        *,
        trans: str = "N",
        monitor: Monitor | None = None,
        check: bool = True,
    ) -> Result:
        """b is a vector or a block, and x0 a first guess, which is left as it is.

        b is converted to the solver's type, which is that of its matrix. With trans="T" or
        "H" it solves with A.T or A.H, and builds no new preconditioner for that.

        monitor gets a Progress in each iteration. If the solve does not converge it raises a
        ConvergenceError, unless check is false or the monitor ended it.
        """
        if trans not in _OPERATIONS:
            raise ValueError(f"trans is {trans!r}, but must be 'N', 'T' or 'H'")
        op = _OPERATIONS[trans]
        rows, unknowns = self.shape if op == OP_N else reversed(self.shape)
        given = block_of(b)
        given.require_rows("b", rows)
        right = given.dense(self.dtype, "F")
        x = right.kind.empty((unknowns, *right.shape[1:]), self.dtype, "F")
        if x0 is None:
            x.kind.assign(x.array, 0)
        else:
            guess = block_of(x0)
            guess.require_rows("x0", x.shape[0])
            if guess.count != x.count:
                raise ValueError(f"x0 has {guess.count} column(s), but b has {x.count}")
            guess.copy_to(x)
        result = self._run(right, x, listener_of(monitor), op)
        if check and not result.converged and result.stop != "monitor":
            raise ConvergenceError(result.message, result)
        return result

    def matvec(self, b: Any) -> Any:
        """The solution for b."""
        return self.solve(b).x

    def rmatvec(self, b: Any) -> Any:
        """The same with A.H."""
        return self.solve(b, trans="H").x

    __matmul__ = matvec

    def _run(self, b: Block, x: Block, listener: _Listener | None, op: int = OP_N) -> Result:
        result = self._iterate(b, x, listener, op)
        if result.x is not x.array and (given := block_of(result.x)).dtype != x.dtype:
            return self._judge_rounded(b, given, result, op)
        return result

    def _judge_rounded(self, b: Block, rounded: Block, result: Result, op: int) -> Result:
        """JAX rounds to single precision what it is given, unless jax_enable_x64 is set."""
        x = b.kind.empty(rounded.shape, self.dtype, "F")
        NUMPY.describe(on_host(result.x, rounded.dtype).array.astype(self.dtype)).copy_to(x)
        judged = self._iterate(b, x, lambda *_: True, op)
        result = replace(result, residual=judged.residual)
        if judged.converged or not result.converged:
            return result
        if not self._is_tolerance_given:
            return replace(result, stop="rounding")
        message = (
            f"x was found, but b's library rounds it to {rounded.dtype}, which leaves a relative "
            f"residual of {judged.residual:g}. Next, loosen rtol, or in JAX set jax_enable_x64"
        )
        return replace(result, converged=False, stop="stagnation", message=message)

    def _iterate(self, b: Block, x: Block, listener: _Listener | None, op: int) -> Result:
        transfer = Transfer(b.kind, self.device)
        apply, precondition = (
            applier_of(function, b.kind, self.device, x.shape[0], self.dtype)
            for function in (self._function, self._inverse)
        )
        complaint, columns = self._core.solve(
            transfer.stream,
            op,
            b.count,
            transfer.lend(b),
            transfer.lend(x, True, True),
            (apply, None, precondition, listener),
        )
        transfer.finish()
        stops = [stop for stop, _, _ in columns]
        return Result(
            x.give(),
            converged=not complaint,
            iterations=max((iterations for _, iterations, _ in columns), default=0),
            residual=max(
                (residual for _, _, residual in columns),
                key=lambda residual: (math.isnan(residual), residual),
                default=0.0,
            ),
            stop=min(stops, key=lambda stop: _MILDNESS.get(stop, 0), default="converged"),
            message=complaint.partition(": ")[2],
        )


def solver_for(a: Any, b: Any, options: dict[str, Any]) -> Solver:
    """Its type holds both a and b."""
    if is_operator(a):
        return Solver(as_operator(a, b), **options)
    return Solver(as_matrix(a, options, block_of(b).dtype), **options)


def solve(
    a: Any,
    b: Any,
    x0: Any = None,
    *,
    trans: str = "N",
    monitor: Monitor | None = None,
    check: bool = True,
    **options: Any,
) -> Result:
    """Solves a @ x = b, by default with a method and a preconditioner of its own choice.

    The arguments are those of Solver and its solve. Here a may also be a plain function.
    """
    return solver_for(a, b, options).solve(b, x0, trans=trans, monitor=monitor, check=check)
