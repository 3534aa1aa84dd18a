import os
import resource
import shlex
import signal
import sys
from pathlib import Path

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
    assert rows_received(sonorant.Batches(large.path, batch_size=size, epochs=4), large) == 36
    assert sum(ring_reads) > 4 * sum(item.nbytes for item in large.values())


REPLACES = """import json, os, sys
os.dup2(os.open(os.environ["OTHER"], os.O_RDWR), json.loads(os.environ["SONORANT_RING"])["descriptor"])
os.execvp(sys.argv[1], sys.argv[1:])"""
WRAPPERS = {
    "closed": ["env", 'SONORANT_RING={"descriptor": 900}'],
    "another file": [sys.executable, "-c", REPLACES],
    "buffered output": ["sh", "-c", '"$@" | dd obs=64k', "sh"],
    "no addon": ["env", "SONORANT_ADDON_DIR=absent"],
}


@pytest.mark.parametrize("wrapper", WRAPPERS.values(), ids=WRAPPERS)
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


def test_a_limit_on_the_size_of_files_leaves_standard_output(large, ring_reads):
    batches, limits = sonorant.Batches(large.path, batch_size=4), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, limits[1]))
    try:
        assert (rows_received(batches, large), ring_reads) == (9, [])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def rings_held():
    return sum("memfd:sonorant" in os.path.realpath(link) for link in Path("/proc/self/fd").iterdir())


def test_the_memory_is_held_by_no_fork_and_no_dropped_iterator(large):
    batches, before = sonorant.Batches(large.path, batch_size=1), rings_held()
    iterator = iter(batches)
    next(iterator)
    assert rings_held() > before
    if (fork := os.fork()) == 0:
        os._exit(rings_held())
    del iterator
    assert os.waitpid(fork, 0)[1] == 0
    assert rings_held() <= before
