import copy
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest
import torch
from epochs import SETTINGS, check_ranks, contents, two_epochs
from torch.utils.data import ChainDataset, DataLoader, IterableDataset
from torchdata.stateful_dataloader import StatefulDataLoader

import sonorant


@pytest.fixture(scope="module")
def made(store):
    batches = sonorant.Batches(store.path, **SETTINGS)
    return batches, contents(batches)


@pytest.fixture
def batches(made):
    return copy.deepcopy(made[0])


@pytest.fixture
def whole(made):
    return made[1]


def test_one_rank(store):
    check_ranks([two_epochs(store.path)], store)


def test_two_ranks_of_torchrun(store, tmp_path):
    script = Path(__file__).with_name("epochs.py")
    launch = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--standalone"]
    subprocess.run(
        [*launch, "--local-addr=127.0.0.1", script, store.path, tmp_path / "scaler.json"], check=True
    )


def test_a_loaded_state_serves_one_pass_and_only_its_own_batches(batches, whole):
    last = next(islice(batches, 4, None))
    state = batches.state_dict()
    assert state == last["info"]["state"]
    batches.load_state_dict(state)
    assert [contents(batches), contents(batches)] == [whole[5:], whole]
    with pytest.raises(sonorant.SonorantError, match="other data"):
        batches.load_state_dict({**state, "fingerprint": "0" * 32})


def test_a_spawned_worker_keeps_its_parents_rank_and_epoch(batches, monkeypatch):
    assert isinstance(batches, IterableDataset)
    for name, value in {"is_initialized": True, "get_rank": 1, "get_world_size": 2}.items():
        monkeypatch.setattr(torch.distributed, name, lambda value=value: value)
    batches.set_epoch(7)
    seen = list(DataLoader(batches, batch_size=None, num_workers=1, multiprocessing_context="spawn"))
    assert [(batch["info"]["epoch"], batch["info"]["index"]) for batch in seen] == [
        (7, i) for i in (1, 3, 5, 7)
    ]
    assert batches.state_dict()["step"] == 4


def test_torchdatas_loader_resumes(batches, whole):
    loader = StatefulDataLoader(batches, batch_size=None, num_workers=2)
    before = contents(islice(loader, 3))
    resumed = StatefulDataLoader(copy.deepcopy(batches), batch_size=None, num_workers=2)
    resumed.load_state_dict(loader.state_dict())
    assert before + contents(resumed) == whole


def test_a_state_that_cannot_be_known_is_refused(batches):
    next(iter(DataLoader(ChainDataset([batches]), batch_size=None, num_workers=1)))
    with pytest.raises(sonorant.SonorantError, match="through another dataset"):
        batches.state_dict()


@pytest.mark.parametrize("workers", [0, 1])
def test_a_loader_that_would_stack_the_batches_warns(batches, workers, recwarn):
    def warns(**settings):
        recwarn.clear()
        iter(DataLoader(batches, num_workers=workers, **settings))
        return any("batch_size=None" in str(warning.message) for warning in recwarn)

    assert [warns(batch_size=None), warns(collate_fn=list), warns()] == [False, False, True]
