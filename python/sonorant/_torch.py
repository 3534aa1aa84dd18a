"""All that depends on PyTorch, with what stands in for it where PyTorch is not installed."""

import importlib.util
import inspect
import os
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._command import SonorantError

HAS_TORCH = importlib.util.find_spec("torch") is not None

if TYPE_CHECKING or HAS_TORCH:
    import torch
    from torch.utils.data import IterableDataset, dataloader, default_collate, get_worker_info

    Dataset = IterableDataset[dict[str, Any]]
else:
    Dataset = object


class Worker(NamedTuple):
    number: int
    of: int
    #: The same in all workers of one loader.
    loader_seed: int


def current_worker() -> Worker | None:
    """None outside a DataLoader's worker."""
    info = get_worker_info() if HAS_TORCH else None
    return None if info is None else Worker(info.id, info.num_workers, info.seed - info.id)


def current_shard() -> str:
    """This process's rank as I/N: by the process group, or else by the variables that torchrun sets."""
    if HAS_TORCH and torch.distributed.is_available() and torch.distributed.is_initialized():
        return f"{torch.distributed.get_rank()}/{torch.distributed.get_world_size()}"
    if "RANK" in os.environ and "WORLD_SIZE" in os.environ:
        return f"{os.environ['RANK']}/{os.environ['WORLD_SIZE']}"
    return "0/1"


def shared_integers(values: Any) -> Any:
    """A copy that a DataLoader's workers share with this process, however they are started."""
    copy = np.array(values, np.int64)
    return torch.from_numpy(copy).share_memory_() if HAS_TORCH else copy


def starting_loader() -> dict[str, Any]:
    """The attributes of the DataLoader iterator that is now starting a worker, or none.

    Workers run ahead of the training loop. Only that iterator knows how many batches the loop has had, and
    PyTorch gives a dataset no way to it. Its attributes stay readable after a `break` has destroyed it.
    """
    frame = inspect.currentframe() if HAS_TORCH else None
    while frame:
        if frame.f_code.co_name == "__init__" and frame.f_code.co_filename == dataloader.__file__:
            return vars(frame.f_locals["self"])  # type: ignore[no-any-return]
        frame = frame.f_back
    return {}


def loaders_of(
    dataset: object, known: list[dict[str, Any]], starting: dict[str, Any]
) -> list[dict[str, Any]]:
    """The starting loader, if it reads this dataset, and those of `known` that still have workers."""
    if starting.get("_dataset") is not dataset:
        return known
    return [starting, *(other for other in known if other is not starting and not other.get("_shutdown"))]


def batches_taken(loaders: list[dict[str, Any]], loader_seed: int) -> int | None:
    """How many batches the loader with this seed has handed out in its current pass, if it is among these."""
    return next((one.get("_num_yielded") for one in loaders if one.get("_base_seed") == loader_seed), None)


def warn_if_batched_again(dataset: object, loader: dict[str, Any]) -> None:
    """A DataLoader's `batch_size` is 1 by default, which silently gives every array another axis."""
    if loader.get("_dataset") is dataset and loader.get("_collate_fn") is default_collate:
        warnings.warn(
            "This DataLoader stacks Sonorant's batches, which are batches already. Give it batch_size=None.",
            stacklevel=1,
        )


_IN_PLACE_OF = {
    "shuffle": 'Batches are shuffled by default. To keep their order, pass order="sequential".',
    "drop_last": 'To drop a short batch, pass last="drop".',
    "num_workers": "Give it to the DataLoader. The command's own threads are set by threads=N.",
}


def refuse_loader_settings(names: Iterable[str]) -> None:
    for name in names:
        if name in _IN_PLACE_OF:
            raise SonorantError(f"{name} is a setting of DataLoader, not of Batches. {_IN_PLACE_OF[name]}")
