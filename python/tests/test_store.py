import json
import pickle
import shutil

import numpy as np
import pytest
from conftest import CHECKOUT

import sonorant


def test_items_and_columns_are_those_that_were_written(store, arrays):
    store = pickle.loads(pickle.dumps(store))
    assert list(store) == list(arrays)
    assert all(np.array_equal(store[id], rows) for id, rows in arrays.items())
    assert isinstance(store["u3"], np.memmap) and not store["u3"].flags.writeable
    assert store.lengths().tolist() == list(range(6, 29))
    assert store.columns["speaker"][:3] == ["s0", "s1", "s0"]
    assert store.row("u4") == {"id": "u4", "speaker": "s0", "label": "w1", "text": "c", "myKind": "k0"}
    assert "u99" not in store and store.get("u99") is None
    with pytest.raises(sonorant.SonorantError, match="Name one of: features"):
        store.read("u0", "linear")


def test_other_types_shapes_and_empty_items(tmp_path):
    cube = np.arange(12).reshape(2, 3, 2)
    store = sonorant.write_store(tmp_path / "s", {"a": cube / 2, "b": cube[:0] / 2}, dtype="float16")
    assert (store["a"].dtype, store["a"].tolist(), store["b"].shape) == (
        np.float16,
        (cube / 2).tolist(),
        (0, 3, 2),
    )


def test_every_store_among_the_fixtures_is_read_whole():
    folders = [path.parent for path in (CHECKOUT / "test" / "fixtures").glob("**/store.json")]
    assert folders
    for store in map(sonorant.Store, folders):
        for array in store.arrays:
            assert [len(store.read(id, array)) for id in store] == store.lengths(array).tolist()


def test_what_is_not_a_whole_store_is_refused(store, tmp_path):
    def refused(path, message):
        with pytest.raises(sonorant.SonorantError, match=message):
            sonorant.Store(path)["u0"]

    copy = shutil.copytree(store.path, tmp_path / "copy")
    for pattern, message in ("shards/*.npy", "A shard is"), ("index-*", "index is"):
        for path in copy.glob(pattern):
            path.write_bytes(path.read_bytes()[:-9])
        refused(copy, message)
    (copy / "store.json").write_text(json.dumps({"format": "sonorant-store", "version": 2}))
    refused(copy, "version 2")
    refused(tmp_path, "not a finished store")
    refused(tmp_path / "absent", "no such store")
