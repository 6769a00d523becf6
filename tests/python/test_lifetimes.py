"""Threads, signals, forks, collection and the end of the process."""

import gc
import itertools
import os
import subprocess
import sys
import textwrap
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import spgpu
from libraries import poisson, require_gpu, residual_of

PRELUDE = """
import os, signal, sys, threading, time
import numpy as np, spgpu
from libraries import poisson
A, b = spgpu.Matrix(poisson(300), device=DEVICE), np.cos(np.arange(90000.0))
def endless():
    while True:
        spgpu.solve(A, b, method="gmres", restart=2, preconditioner=None,
                    max_iterations=10**9, rtol=1e-13, check=False)
"""


@pytest.fixture(params=["host", 0])
def run(request):
    """Runs a program, which must end by itself and without complaint. Returns what it printed."""
    if request.param != "host":
        require_gpu()

    def run_program(program):
        code = f"DEVICE = {request.param!r}" + PRELUDE + textwrap.dedent(program)
        path = os.pathsep.join([str(Path(spgpu.__file__).parents[1]), str(Path(__file__).parent)])
        done = subprocess.run(
            [sys.executable, "-W", "ignore::DeprecationWarning", "-c", code],
            env={**os.environ, "PYTHONPATH": path, "OMP_NUM_THREADS": "2"},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.strip()

    run_program.is_on_gpu = request.param != "host"
    return run_program


def test_ctrl_c_ends_a_solve(run):
    """The timer's thread also needs the GIL to be free."""
    assert "interrupted True" == run("""
        threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            endless()
        except KeyboardInterrupt:
            print("interrupted", spgpu.solve(A, b).converged)
    """)


def test_objects_and_a_running_thread_may_be_left_at_exit(run):
    assert "done" == run("""
        solver = spgpu.Solver(A, preconditioner=spgpu.Preconditioner(A, "amg"))
        sys.left = solver.cycle = [solver, A.T]
        threading.Thread(target=endless, daemon=True).start()
        time.sleep(0.3)
        print("done")
    """)


FORK = """
        if os.fork() == 0:
            try:
                print(spgpu.solve(A, b).converged, flush=True)
            except RuntimeError as error:
                print(error, flush=True)
            del A
            sys.exit()
        assert os.wait()[1] == 0
"""


def test_a_forked_child_works_on_the_host_and_is_told_of_the_gpu(run):
    printed = run("\n        spgpu.solve(A, b)" + FORK)
    assert "'spawn'" in printed if run.is_on_gpu else printed == "True"


def test_a_child_forked_during_a_call_gets_an_error(run):
    inside = """
        inside, over = threading.Event(), threading.Event()
        wait = lambda _: inside.set() or over.wait()
        thread = threading.Thread(target=lambda: spgpu.solve(A, b, monitor=wait))
        thread.start()
        inside.wait()"""
    assert "in the middle of a call" in run(inside + FORK + "        over.set()")


def test_only_numpy_is_needed(run):
    assert "[0.5 0.5]" == run("""
        import subprocess
        hide = "import sys; sys.modules.update(scipy=None, cupy=None, torch=None); import spgpu; "
        solve = "print(spgpu.solve([[2, 0], [0, 2]], [1, 1]).x)"
        subprocess.run([sys.executable, "-c", hide + solve])
    """)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_objects_go_in_any_order(library, order):
    b = library.array(np.ones(100))
    matrix = library.matrix(poisson(10))
    m = spgpu.Preconditioner(matrix, "ilu")
    solver = spgpu.Solver(matrix, preconditioner=m)
    uses = [matrix.T.dot, m.matvec, lambda b, solver=solver: solver.solve(b).x]
    expected = [library.back(use(b)) for use in uses]
    del matrix, m, solver
    for index in order:
        assert np.array_equal(library.back(uses[index](b)), expected[index])
        uses[index] = None


def test_a_cycle_through_a_callable_is_collected():
    class Model:
        def multiply(self, x):
            return 2 * x

    model = Model()
    model.solver = spgpu.Solver(spgpu.Operator(model.multiply, 3))
    model.solver.solve(np.ones(3))
    alive = weakref.ref(model)
    del model
    gc.collect()
    assert alive() is None


def test_threads_share_a_matrix(library):
    a = poisson(40)
    matrix, start = library.matrix(a), threading.Barrier(4)

    def work(seed):
        b = np.random.default_rng(seed).random(1600)
        start.wait()
        y = library.back(matrix.T @ library.array(b))
        return residual_of(a, library.back(spgpu.solve(matrix, library.array(y)).x), a.T @ b)

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(work, range(4))) < 1e-7
