import numpy as np
import pytest
import scipy.io
import scipy.sparse

import spgpu
from libraries import random_matrix, random_values


def test_a_matrix_reads_back_to_the_bit(library, dtype, rng, tmp_path):
    a = random_matrix(rng, 9, 7, dtype).tocsr()
    path = tmp_path / "größe.mtx.gz"
    spgpu.write(path, library.sparse(a))
    found = spgpu.read(path, device=library.device, dtype=dtype)
    assert found.dtype == dtype
    assert np.array_equal(found.to_scipy().toarray(), a.toarray())


def test_scipys_files_keep_their_type(rng, tmp_path):
    for dtype in float, complex:
        a, x = random_matrix(rng, 5, 5, dtype).tocsr(), random_values(rng, (5, 2), dtype)
        scipy.io.mmwrite(tmp_path / "a.mtx", a)
        scipy.io.mmwrite(tmp_path / "x.mtx", x)
        assert np.array_equal(spgpu.read(tmp_path / "a.mtx").to_scipy().toarray(), a.toarray())
        assert np.array_equal(spgpu.read_array(str(tmp_path / "x.mtx")), x)


def test_arrays_in_either_order(library, rng, tmp_path):
    for x in random_values(rng, 4, float), random_values(rng, (4, 3), complex):
        spgpu.write(tmp_path / "x.mtx", library.array(x))
        assert np.array_equal(spgpu.read_array(tmp_path / "x.mtx"), x)
        assert np.array_equal(scipy.io.mmread(tmp_path / "x.mtx"), x.reshape(4, -1))


def test_blocks_as_numpy_saves_them(rng, tmp_path):
    for x in (
        random_values(rng, shape, kind) for shape in (4, (4, 3)) for kind in (float, complex)
    ):
        for order in "CF":
            np.save(tmp_path / "x.npy", np.asarray(x, order=order))
            assert np.array_equal(spgpu.read_array(tmp_path / "x.npy"), x)
        for delimiter in " ,;\t":
            np.savetxt(tmp_path / "x.txt", x, delimiter=delimiter, header="words")
            assert np.array_equal(spgpu.read_array(tmp_path / "x.txt"), x)
    np.savetxt(tmp_path / "row.txt", [[2, 5, 7]])
    assert np.array_equal(spgpu.read_array(tmp_path / "row.txt"), [2, 5, 7])


def test_harwell_boeing_as_scipy_writes_it(rng, tmp_path):
    a = scipy.sparse.csc_matrix(random_values(rng, (20, 20), float) * (rng.random((20, 20)) < 0.3))
    scipy.io.hb_write(tmp_path / "a.rua", a)
    assert np.array_equal(spgpu.read(tmp_path / "a.rua").to_scipy().toarray(), a.toarray())


def test_bad_files(tmp_path):
    with pytest.raises(FileNotFoundError):
        spgpu.read(tmp_path / "none.mtx")
    path = tmp_path / "complex.mtx"
    path.write_bytes(b"%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 \xff\n")
    with pytest.raises(OSError, match=":3:|line 3"):
        spgpu.read(path)
    with pytest.raises(OSError, match="none"):
        spgpu.write(tmp_path / "none" / "x.mtx", np.ones(2))


def test_a_dash_is_a_name_like_any_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spgpu.write("-", [1.0, 2.0])
    assert spgpu.read_array("-").tolist() == [1, 2]


def test_keywords_say_what_a_petsc_file_holds(tmp_path):
    path = tmp_path / "system.dat"
    parts = [(">i4", [1211216, 2, 2, 3, 2, 1, 0, 1, 1]), (">c8", [4, 1 + 2j, 3])]
    parts += [(">i4", [1211214, 2]), (">c8", [5j, 6])]
    path.write_bytes(b"".join(np.array(values, code).tobytes() for code, values in parts))
    with pytest.raises(OSError, match="complex floats"):
        spgpu.read(path)
    said = {"petsc_matrix": "hermitian", "petsc_values": "complex-float"}
    assert spgpu.read(path, **said).to_scipy().toarray().tolist() == [[4, 1 + 2j], [1 - 2j, 3]]
    assert spgpu.read_array(path, **said).tolist() == [5j, 6]
