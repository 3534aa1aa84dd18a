import operator
import os
import sys
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._client import Client
from ._command import SonorantError, StrPath
from ._position import Position
from ._safetensors import Array
from ._torch import (
    Dataset,
    batches_taken,
    current_shard,
    current_worker,
    loaders_of,
    refuse_loader_settings,
    starting_loader,
    warn_if_batched_again,
)
from ._word_pairs import paired_tokens, realign_pairs


class Batches(Dataset):
    """The batches of `sonorant batches SOURCE`, whose flags are the keywords, as in `batch_size=32`.

    Each batch is a dict of NumPy arrays, with `ids` and `info`. A pass gives this rank's part of one epoch.
    For PyTorch, use `DataLoader(batches, batch_size=None)`.
    """

    def __init__(self, source: StrPath, **settings: object) -> None:
        refuse_loader_settings(settings)
        self._client = Client(source, settings)
        self._shard = current_shard()
        self._description = self._client.describe(shard=self._shard)
        self._described_for = self._circumstances()
        state = self._description["state"]
        self._position = Position(state["firstEpoch"], state["step"])
        #: The epoch and next step of this process's latest pass. A worker has its own.
        self._pass_epoch, self._next_step = state["firstEpoch"], 0
        #: The epoch and step that this worker was given by `load_state_dict`.
        self._worker_start: tuple[int, int] | None = None
        #: The loaders that read this dataset in workers: the latest, and any whose workers persist.
        self._loaders: list[dict[str, Any]] = []
        _instances.add(self)

    def _find_shard(self) -> str:
        # A spawned worker is in no process group, so it keeps what its parent found.
        if current_worker() is None:
            self._shard = current_shard()
        return self._shard

    def _circumstances(self) -> tuple[str, int | None]:
        """What a description depends on: the rank, and the latest re-alignment by any process."""
        pairs = self._description["wordPairs"]
        changed = pairs and os.stat(os.path.join(self._client.folder, pairs["out"], "store.json")).st_mtime_ns
        return self._find_shard(), changed

    def _describe(self) -> dict[str, Any]:
        now = self._circumstances()
        if now != self._described_for:
            self._description = self._client.describe(shard=self._shard)
            self._described_for = now
        return self._description

    @property
    def labels(self) -> dict[str, list[str]]:
        """What the codes of each label array mean: code i of `batch[name]` is `labels[name][i]`."""
        labels: dict[str, list[str]] = self._description["labels"]
        return labels

    @property
    def epoch(self) -> int:
        """The epoch of the next pass."""
        return self._position.epoch

    def __len__(self) -> int:
        """The batches in a whole pass, which are as many on every rank."""
        steps: int | None = self._describe()["steps"]
        if steps is None:
            raise TypeError("Endless batches have no length.")
        return steps

    def set_epoch(self, epoch: int) -> None:
        """Chooses the next pass's order, crops and augmentation. A state loaded for this epoch holds."""
        if operator.index(epoch) < 0:
            raise ValueError(f"The epoch is {epoch}. Give a whole number from 0.")
        if epoch != self.epoch or self._position.has_begun:
            self._position.move(epoch, 0)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        worker = current_worker()
        if worker is None:
            warn_if_batched_again(self, starting_loader())
        start = self.epoch, self._position.begin_pass(worker)
        (self._pass_epoch, self._next_step), self._worker_start = self._worker_start or start, None
        stride = worker.of if worker else 1
        stream = {"firstEpoch": self._pass_epoch, "firstStep": self._next_step, "stride": stride}
        processes = stride * int(os.environ.get("LOCAL_WORLD_SIZE", 1))

        def counted(batches: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
            for batch in batches:
                self._next_step = batch["info"]["state"]["step"] - 1 + stride
                # As bytes, `~mask` would be true everywhere, and `features[mask]` would pick items 0 and 1.
                batch["mask"] = batch["mask"].view(bool)
                yield batch

        return counted(self._client.replies(shard=self._find_shard(), stream=stream, processes=processes))

    def state_dict(self) -> dict[str, Any]:
        """The place after the last batch that the loop was given: plain JSON, the same on every rank."""
        state, position = self._describe()["state"], self._position
        if current_worker():
            epoch, step = self._worker_start or (self._pass_epoch, self._next_step)
            return {**state, "firstEpoch": epoch, "step": step}
        if position.loader_seed is None:
            step = self._next_step if position.has_begun else position.first_step
        elif (taken := batches_taken(self._loaders, position.loader_seed)) is not None:
            step = position.first_step + taken
        else:
            raise SonorantError(
                "Workers read these batches through another dataset, so it is not known how far the loop is. "
                'Save the last batch\'s ["info"]["state"] instead.'
            )
        return {**state, "firstEpoch": position.epoch, "step": step}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """The next pass carries on from `state`. A state of other data, settings or ranks is refused."""
        checked = self._client.describe(shard=self._find_shard(), state=dict(state))["state"]
        if current_worker() is None:
            self._position.move(checked["firstEpoch"], checked["step"])
        else:
            self._worker_start = checked["firstEpoch"], checked["step"]

    def __getstate__(self) -> dict[str, Any]:
        self._before_workers(starting_loader())
        return {**self.__dict__, "_loaders": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _instances.add(self)

    def _before_workers(self, loader: dict[str, Any]) -> None:
        warn_if_batched_again(self, loader)
        self._find_shard()
        self._position.claim()
        self._loaders = loaders_of(self, self._loaders, loader)

    def tokens(self) -> Iterator[tuple[str, Array]]:
        """For word pairs: each paired token's id and frames, scaled and stacked as `x1` is."""
        return paired_tokens(self._client, self._description["wordPairs"])

    def realign(self, embed: Callable[[Array], Any], **flags: object) -> dict[str, Any]:
        """Aligns the word pairs again on `embed(frames)` of each token: a NumPy array in, as many rows out.

        Later passes follow the new paths. The flags and the result are those of `sonorant pairs`.
        """
        embeddings = ((id, embed(frames)) for id, frames in self.tokens())
        return realign_pairs(self._client.folder, self._description["wordPairs"], embeddings, flags)


_instances: weakref.WeakSet[Batches] = weakref.WeakSet()


def _before_fork() -> None:
    loader = starting_loader()
    for batches in _instances:
        batches._before_workers(loader)


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork)
