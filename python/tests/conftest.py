import os
import shlex
from pathlib import Path

import numpy as np
import pytest

import sonorant

CHECKOUT = Path(__file__).resolve().parents[2]
os.environ.setdefault("SONORANT_COMMAND", shlex.join(["node", str(CHECKOUT / "dist" / "cli" / "main.js")]))


@pytest.fixture(scope="session")
def arrays():
    """23 items of 6 to 28 frames. Some ids are awkward as file names."""
    ids = [f"u{i}" for i in range(19)] + ["a/b", "é:1.5", "50%5C", "-x"]
    random = np.random.default_rng(0)
    return {id: random.normal(size=(6 + i, 4)).astype(np.float32) for i, id in enumerate(ids)}


@pytest.fixture(scope="session")
def store(arrays, tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space")
    rows = [f"{id},s{i % 2},w{i % 3},{'ab ' * (i % 4)}c,k{i % 2}" for i, id in enumerate(arrays)]
    (folder / "items.csv").write_text("\n".join(["id,speaker,label,text,myKind", *rows]), encoding="utf-8")
    return sonorant.write_store(folder / "store", arrays, manifest=folder / "items.csv")
