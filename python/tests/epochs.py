"""What must hold of any rank's loader. Under torchrun, it also compares the ranks."""

import json
import sys
from itertools import islice

import torch.distributed as distributed
from torch.utils.data import DataLoader

import sonorant

SETTINGS = {"batch_size": 3, "crop": 5, "labels": "speaker"}


def contents(batches):
    return [(batch["ids"], batch["features"].tolist(), batch["speaker"].tolist()) for batch in batches]


def two_epochs(path, **settings):
    """The ids of each batch of two epochs, which workers and resuming do not change."""
    batches = sonorant.Batches(path, **SETTINGS, **settings)
    plain = DataLoader(batches, batch_size=None)
    parallel = DataLoader(batches, batch_size=None, num_workers=2, persistent_workers=True)
    epochs = []
    for epoch in range(2):
        batches.set_epoch(epoch)
        epochs.append(contents(plain))
        assert contents(parallel) == epochs[-1]
        assert len(parallel) == len(epochs[-1])

    # By the third batch, the workers have made several more.
    before = contents(islice(DataLoader(batches, batch_size=None, num_workers=2), 3))
    state = json.loads(json.dumps(batches.state_dict()))
    assert before == epochs[1][:3]
    for loader in plain, parallel:
        batches.set_epoch(0)
        batches.load_state_dict(state)
        batches.set_epoch(batches.epoch)
        assert contents(loader) == epochs[1][3:]
        assert batches.state_dict() == {**state, "step": len(batches)}
    return [[ids for ids, *_ in epoch] for epoch in epochs], state


def check_ranks(ranks, ids):
    for epochs, state in ranks:
        assert epochs[0] != epochs[1]
        assert [len(epoch) for epoch in epochs] == [len(ranks[0][0][0])] * 2
        assert state == ranks[0][1]
    for epoch in range(2):
        assert sorted(id for epochs, _ in ranks for batch in epochs[epoch] for id in batch) == sorted(ids)


if __name__ == "__main__":
    path, scaler = sys.argv[1:]
    distributed.init_process_group("gloo")
    ranks = [None, None]
    distributed.all_gather_object(ranks, two_epochs(path, scale="standard", save_scaler=scaler))
    check_ranks(ranks, sonorant.Store(path))
    distributed.destroy_process_group()
