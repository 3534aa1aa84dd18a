import os
import shlex
import signal
import sys

import numpy as np
import pytest
from conftest import CHECKOUT
from processes import wait_for_none

import sonorant
from sonorant._ring import RingReader

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not any(CHECKOUT.glob("prebuilds/linux-*/sonorant.node")),
    reason="Shared memory needs Linux and the native addon.",
)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Nine items of about 3 MB, whose sizes divide nothing."""
    random = np.random.default_rng(1)
    items = {f"u{i}": random.random((100_003 + 11 * i, 7), np.float32) for i in range(9)}
    return sonorant.write_store(tmp_path_factory.mktemp("large") / "store", items)


@pytest.fixture
def ring_reads(monkeypatch):
    counts, readinto = [], RingReader.readinto
    monkeypatch.setattr(RingReader, "readinto", lambda *given: counts.append(readinto(*given)) or counts[-1])
    return counts


def rows_received(batches, store):
    """Every batch is kept until the end, so one that was overwritten would show."""
    rows = [row for batch in list(batches) for row in zip(batch["ids"], batch["features"], strict=True)]
    for id, features in rows:
        assert np.array_equal(features[: len(store[id])], store[id])
        assert not features[len(store[id]) :].any()
    return len(rows)


@pytest.mark.parametrize("size", [1, 9])
def test_batches_smaller_and_larger_than_the_ring_arrive_whole(large, ring_reads, size):
    assert rows_received(sonorant.Batches(large.path, batch_size=size, epochs=2), large) == 18
    assert sum(ring_reads) > 2 * sum(item.nbytes for item in large.values())


CLOSES = "import os, sys; os.closerange(3, 1024); os.execvp(sys.argv[1], sys.argv[1:])"
REPLACES = """import json, os, sys
request = json.loads(sys.argv[-1].removeprefix("--client="))
os.dup2(os.open(os.environ["OTHER"], os.O_RDWR), request["ring"]["descriptor"])
os.execvp(sys.argv[1], sys.argv[1:])"""


@pytest.mark.parametrize(
    "wrapper",
    [[sys.executable, "-c", CLOSES], [sys.executable, "-c", REPLACES], ["env", "SONORANT_ADDON_DIR=absent"]],
    ids=["closed", "another file", "no addon"],
)
def test_a_command_that_cannot_share_the_memory_uses_its_output(
    large, ring_reads, wrapper, tmp_path, monkeypatch
):
    batches = sonorant.Batches(large.path, batch_size=4)
    other = tmp_path / "other"
    other.write_bytes(bytes(1 << 20))
    monkeypatch.setenv("OTHER", str(other))
    monkeypatch.setenv("SONORANT_COMMAND", f"{shlex.join(wrapper)} {os.environ['SONORANT_COMMAND']}")
    assert (rows_received(batches, large), ring_reads) == (9, [])
    assert not any(other.read_bytes())


def test_the_last_batches_outlast_the_command_and_raise_no_signal(large):
    signals = []
    before = signal.signal(signal.SIGPIPE, lambda number, _: signals.append(number))
    try:
        iterator = iter(sonorant.Batches(large.path, batch_size=1, steps=5))
        next(iterator)
        wait_for_none(large.path)
        assert (rows_received(iterator, large), signals) == (4, [])
    finally:
        signal.signal(signal.SIGPIPE, before)
