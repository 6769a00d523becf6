"""Whatever a caller hands over gives the right result or a clear error."""

import pickle

import numpy as np
import pytest
import scipy.sparse as sp

import spgpu
from libraries import LIBRARIES, Foreign, assert_near, random_matrix, random_values


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "dia", "lil", "dok"])
@pytest.mark.parametrize("family", ["array", "matrix"])
def test_every_sparse_class_of_scipy(rng, form, family):
    a = getattr(sp, f"{form}_{family}")(random_matrix(rng, 12, 8))
    assert_near(spgpu.Matrix(a).to_scipy().toarray(), a.toarray())


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_a_matrix_stays_on_its_gpu(gpu_library, rng, form):
    a = random_matrix(rng, 12, 8).asformat(form)
    matrix = spgpu.Matrix(gpu_library.sparse(a))
    assert matrix.device == 0
    assert_near(matrix.to_scipy().toarray(), a.toarray())
    assert_near(
        spgpu.Matrix(gpu_library.sparse(a), device="host").to_scipy().toarray(), a.toarray()
    )


@pytest.mark.parametrize("offsets", ["int32", "int64", "uint16"])
@pytest.mark.parametrize("columns", ["int32", "int64", ">i4"])
def test_any_index_types_and_unsorted_rows(offsets, columns):
    a = sp.csr_array(([1.0, 2.0, 3.0, 4.0], [2, 0, 2, 1], [0, 3, 4]), shape=(2, 3))
    a.indptr, a.indices = a.indptr.astype(offsets), a.indices.astype(columns)
    assert spgpu.Matrix(a).to_scipy().toarray().tolist() == [[2, 0, 4], [0, 4, 0]]


def test_a_damaged_matrix_is_refused():
    a = sp.csr_array(np.eye(3))
    a.indices[1] = 7
    with pytest.raises(ValueError, match="7"):
        spgpu.Matrix(a)
    a.indptr = a.indptr[:-1]
    with pytest.raises(ValueError, match="lengths"):
        spgpu.Matrix(a)


@pytest.mark.parametrize(
    ("of_a", "of_x", "of_y"),
    [
        ("int64", "int32", "float64"),
        ("bool", "float32", "float64"),
        ("float32", "float64", "float64"),
        ("float32", "int16", "float32"),
        ("float32", "float16", "float32"),
        ("float64", "complex64", "complex128"),
        ("complex64", "float32", "complex64"),
        ("float64", "bool", "float64"),
    ],
)
def test_types_are_promoted(library, of_a, of_x, of_y):
    a = sp.csr_array(np.array([[1, 0, 2], [0, 3, 1]], of_a))
    x = np.array([3, 0, 2], of_x)
    y = spgpu.Matrix(a, device=library.device) @ library.array(x)
    assert_near(library.back(y), a.toarray().astype(of_y) @ x.astype(of_y))


def test_views_with_any_strides(library, rng):
    a = random_matrix(rng, 7, 10)
    whole = random_values(rng, (20, 20), float)
    matrix, lent = library.matrix(a), library.array(whole)
    for index in np.s_[::2, 3], np.s_[4, 5:15], np.s_[:10, :3], np.s_[1::2, ::7], np.s_[:10, 2:3]:
        assert_near(library.back(matrix @ lent[index]), a @ whole[index])
        assert_near(library.back(matrix @ lent.T[index]), a @ whole.T[index])


def test_awkward_numpy_arrays(rng):
    a = random_matrix(rng, 7, 10)
    x = random_values(rng, 10, float)
    misaligned = np.frombuffer(b"." + x.tobytes(), offset=1)
    records = np.zeros(10, [("tag", "u1"), ("x", "f8")])
    records["x"] = x
    repeated = np.broadcast_to(x[:, None], (10, 3))
    for given in x[::-1], x.astype(">f8"), misaligned, records["x"], repeated, x.tolist():
        assert_near(spgpu.Matrix(a) @ given, a.toarray() @ np.array(given, float))


@pytest.mark.parametrize(
    ("x", "error", "words"),
    [
        (np.ones(4), ValueError, "3 rows"),
        (np.ones((3, 1, 1)), ValueError, "vector or a block"),
        (1.0, ValueError, "vector or a block"),
        (["a", "b", "c"], TypeError, "numbers"),
        (None, TypeError, "numbers"),
        (np.ones(3, np.longdouble), TypeError, "double precision"),
        (np.ma.masked_array([1.0, 2, 3], [0, 1, 0]), TypeError, "mask"),
    ],
)
def test_bad_vectors(x, error, words):
    with pytest.raises(error, match=words):
        spgpu.Matrix(sp.eye_array(3)) @ x


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"colour": "red"}, ValueError, "colour"),
        ({"format": "ell hack=2"}, ValueError, "one word"),
        ({"device": "gpu"}, ValueError, "'auto', 'host'"),
        ({"device": 99}, (ValueError, RuntimeError), "99|GPU"),
        ({"dtype": int}, TypeError, "float32"),
        ({"symmetry": "symmetric"}, ValueError, "symmetric"),
        ({"coordinates": np.ones((2, 7))}, ValueError, "7"),
        ({"constraint_rows": [2]}, ValueError, "0 to 1"),
    ],
)
def test_bad_options(options, error, words):
    with pytest.raises(error, match=words):
        spgpu.Matrix(np.array([[1.0, 2.0], [0.0, 1.0]]), **options)


def test_what_is_no_matrix():
    with pytest.raises(TypeError, match="sparse"):
        spgpu.Matrix("a.mtx")
    with pytest.raises(TypeError, match="complex128"):
        spgpu.Matrix(sp.eye_array(2) * 1j, dtype=float)


def test_a_matrix_says_how_to_send_it():
    with pytest.raises(TypeError, match="to_scipy"):
        pickle.dumps(spgpu.Matrix(np.eye(2)))


def test_any_array_with_dlpack(library, rng):
    a = random_matrix(rng, 7, 10)
    for order in "CF":
        x = np.asarray(random_values(rng, (10, 3), float), order=order)
        y = library.matrix(a) @ Foreign(library.array(x))
        if not isinstance(y, np.ndarray):
            y = pytest.importorskip("cupy").from_dlpack(y).get()
        assert_near(y, a @ x)


def test_a_foreign_array_on_a_gpu_is_never_misread(gpu_library):
    matrix, x = gpu_library.matrix(sp.csr_array(np.eye(3))), gpu_library.array(np.ones(6))
    with pytest.raises(TypeError, match="contiguous"):
        matrix @ Foreign(x[::2])


def test_an_array_on_a_gpu_needs_a_matrix_there(gpu_library):
    with pytest.raises(ValueError, match="GPU 0, but the matrix on the host"):
        spgpu.Matrix(np.eye(2), device="host") @ gpu_library.array(np.ones(2))


@pytest.mark.parametrize("name", ["torch-host", "torch-gpu"])
def test_tensors_whose_memory_does_not_hold_their_values(name, rng):
    library = LIBRARIES[name]()
    a, x = random_matrix(rng, 4, 4), random_values(rng, 4, complex)
    matrix, tensor = library.matrix(a), library.array(x)
    assert_near(library.back(matrix @ tensor.conj()), a @ x.conj())
    assert_near(library.back(matrix @ tensor.conj().imag), a @ -x.imag)
    halves = library.array(np.arange(4.0)).bfloat16()
    assert_near(library.back(matrix @ halves), a @ np.arange(4.0))
    with pytest.raises(ValueError, match="detach"):
        matrix @ tensor.requires_grad_()


def test_the_device_says_why():
    assert spgpu.device("host").number == -1
    found = spgpu.device()
    assert found.name
    assert found.number >= 0 or "GPU" in found.reason


def test_operands_on_the_left(rng):
    a, x = random_matrix(rng, 6, 6).tocsr(), random_values(rng, (2, 6), float)
    matrix = spgpu.Matrix(a)
    for ours, theirs in (
        (a.T + matrix / 2, a.T + a / 2),
        (a.T - matrix, a.T - a),
        (matrix.dot(a), a @ a),
    ):
        assert_near(ours.to_scipy().toarray(), theirs.toarray())
    assert_near(Foreign(x) @ matrix, x @ a)
    with pytest.raises(ValueError, match=r"\(2, 5\)"):
        x[:, 1:] @ matrix


def test_a_list_cannot_take_a_result():
    with pytest.raises(TypeError, match="out must be an array"):
        spgpu.Matrix(np.eye(2)).dot(np.ones(2), out=[0.0, 0.0])
