"""Lhotse's side of lhotse.test.ts. It writes manifests and results.json in the folder of a corpus.csv."""

import csv
import json
import random
import sys
from pathlib import Path
from typing import Any

import numpy as np
import torch
from lhotse import (
    CutSet,
    Fbank,
    NumpyFilesWriter,
    Recording,
    RecordingSet,
    SupervisionSegment,
    SupervisionSet,
    validate,
)
from lhotse.dataset import DynamicBucketingSampler, K2SpeechRecognitionDataset, OnTheFlyFeatures, SpecAugment
from lhotse.dataset.collation import collate_features
from torch.utils.data import DataLoader

folder = Path(sys.argv[1])
torch.set_num_threads(1)
torch.manual_seed(0)
random.seed(0)
np.random.seed(0)
out: dict[str, Any] = {}


def ids(batches: Any) -> list[list[str]]:
    return [[cut.id for cut in batch] for batch in batches]


rows = list(csv.DictReader((folder / "corpus.csv").open()))
recordings = RecordingSet.from_recordings(
    Recording.from_file(folder / row["path"], row["id"]) for row in rows
)
supervisions = SupervisionSet.from_segments(
    SupervisionSegment(
        row["id"], row["id"], 0, recordings[row["id"]].duration, speaker=row["speaker"], text=row["text"]
    )
    for row in rows
)
cuts = CutSet.from_manifests(recordings, supervisions).trim_to_supervisions().to_eager()
validate(cuts)
cuts.to_file(folder / "cuts.jsonl.gz")
out["seconds"] = sum(cut.duration for cut in cuts)
first, second = cuts[0], cuts[1]

part = first.truncate(offset=0.1, duration=0.2)
CutSet([part]).to_file(folder / "part.jsonl")
out["part"] = part.load_audio()[0]
for name, cut in (
    ("mixed", first.mix(second)),
    ("padded", first.pad(9)),
    ("faster", first.perturb_speed(1.1)),
):
    CutSet([cut]).to_file(folder / f"{name}.jsonl")

stored = cuts.compute_and_store_features(Fbank(), folder / "lhotse", storage_type=NumpyFilesWriter).to_eager()
out["fbank"] = stored[0].load_features()
out["onTheFly"] = OnTheFlyFeatures(Fbank())(CutSet([first]))[0][0].numpy()
out["frames"] = [cut.num_frames for cut in stored]
out["filtered"] = [
    cut.id for cut in cuts.filter(lambda cut: cut.supervisions[0].speaker == rows[0]["speaker"])
]
out["subset"] = [cut.id for cut in cuts.subset(cut_ids=[second.id, first.id])]
out["concatenated"] = [cut.id for cut in CutSet([second]) + CutSet([first])]
sides = [
    CutSet([cut.with_id(f"{side}{i}") for i in range(400)]) for side, cut in (("a", first), ("b", second))
]
out["muxed"] = [
    "".join(cut.id[0] for cut in CutSet.mux(*sides, weights=[3, 1], stop_early=early))
    for early in (False, True)
]
for place in ("start", "end"):
    out[place] = CutSet([first]).truncate(0.25, place).to_eager()[0].load_audio()[0]
out["paddedAudio"] = CutSet([first]).pad(duration=2).to_eager()[0].load_audio()[0]
out["paddedFrame"] = collate_features(stored.sort_by_duration())[0][-1, -1].numpy()

out["faster"] = first.perturb_speed(1.1).load_audio()[0]
noise = Recording.from_file(folder / "noise" / "noise.wav").to_cut().truncate(duration=first.duration)
added = first.mix(noise, snr=10).load_audio() - first.load_audio()
out["snr"] = float(10 * np.log10(np.mean(first.load_audio() ** 2) / np.mean(added**2)))
out["reverberant"] = first.reverb_rir(Recording.from_file(folder / "rooms" / "room.wav")).load_audio()[0]


def masked_shares(frames: int, draws: int = 600) -> dict[str, float]:
    """Frame t holds t, plus 1/100 for each band, so a mask is flat across bands and a warp moves values."""
    ramp = torch.arange(frames)[:, None] + torch.arange(80) / 100
    changed = SpecAugment()(ramp.expand(draws, frames, 80))
    in_time = (changed[:, :, 1:] == changed[:, :, :1]).all(2)
    in_bands = (changed[:, 1:] == changed[:, :1]).all(1)
    moved = ((changed - ramp).abs() * ~in_time[:, :, None] * ~in_bands[:, None]).amax((1, 2))
    untouched = (changed == ramp).all(2).all(1)
    means = {"time": in_time, "bands": in_bands, "moved": moved, "untouched": untouched}
    return {name: float(values.float().mean()) for name, values in means.items()}


out["specAugment"] = {frames: masked_shares(frames, draws) for frames, draws in ((100, 1000), (800, 300))}


def sampler(**options: Any) -> DynamicBucketingSampler:
    return DynamicBucketingSampler(stored, **{"max_duration": 3, "max_cuts": 5, "num_buckets": 2, **options})


out["batches"] = ids(sampler())
out["dropped"] = ids(sampler(drop_last=True))
out["ranks"] = [ids(sampler(world_size=2, rank=rank)) for rank in range(2)]
out["tooManyRanks"] = [ids(sampler(world_size=len(rows) + 1, rank=rank)) for rank in range(len(rows) + 1)]
out["epochs"] = {}
for shuffle in (False, True):
    one = sampler(shuffle=shuffle)
    out["epochs"][shuffle] = [(one.set_epoch(epoch), ids(one))[1] for epoch in (0, 1)]


def resumed(workers: int) -> dict[str, Any]:
    """Takes two batches from a DataLoader, saves the sampler's state, and goes on in a new sampler."""
    before, after = sampler(max_cuts=2), sampler(max_cuts=2)
    dataset = K2SpeechRecognitionDataset(return_cuts=True)
    batches = iter(DataLoader(dataset, sampler=before, batch_size=None, num_workers=workers))
    taken = [next(batches)["supervisions"]["cut"] for _ in range(2)]
    made = []
    after.map(lambda batch: (made.append(batch), batch)[1])
    after.load_state_dict(before.state_dict())
    return {"replayed": len(made), "batches": ids(taken) + ids(after)}


out["uninterrupted"] = ids(sampler(max_cuts=2))
out["resumed"] = [resumed(workers) for workers in (0, 1)]
(folder / "results.json").write_text(json.dumps(out, default=np.ndarray.tolist))
