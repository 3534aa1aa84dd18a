"""One pass of a PyTorch DataLoader over Sonorant's batches or Lhotse's. Every pass is a new epoch."""
import csv
import itertools
import sys
from pathlib import Path

import sonorant
import torch
from serve import serve
from torch.utils.data import DataLoader

library, workers, source, path, epochs, *noise = sys.argv[1:]
workers, path, epochs = int(workers), Path(path), int(epochs)
SECONDS, BUCKETS, SNR = 200, 10, (10, 20)


def sonorant_passes():
    settings = {"max_frames": 100 * SECONDS, "buckets": BUCKETS, "epochs": epochs}
    if source == "audio":
        settings |= {
            "preset": "kaldi-fbank", "bands": 80, "sample_scale": 1, "high_frequency": -400, "edges": "mirror",
            "augment": {"speed": {"probability": 2 / 3}, "noise": {"folder": noise[0], "snr": SNR, "probability": 0.5}},
            "spec_augment": {"preset": "lhotse"},
        }
    batches = sonorant.Batches(path, **settings)
    loader = DataLoader(batches, batch_size=None, num_workers=workers, persistent_workers=workers > 0)
    for first in itertools.count(0, epochs):
        batches.set_epoch(first)
        yield ((batch["features"], batch["lengths"]) for batch in loader)


def stored_cuts():
    """The store's features in Lhotse's default storage, which is uncompressed."""
    from lhotse import CutSet, Features, MonoCut, NumpyFilesWriter, SupervisionSegment

    def cut(id, frames, writer):
        seconds = len(frames) / 100
        key = writer.write(id, frames)
        place = writer.name, writer.storage_path, key
        features = Features("kaldi-fbank", *frames.shape, 0.01, 16000, 0, seconds, *place, id, channels=0)
        return MonoCut(id, 0, seconds, 0, [SupervisionSegment(id, id, 0, seconds, text="")], features)

    with NumpyFilesWriter(path.with_name("lhotse")) as writer:
        return CutSet([cut(f"u{i}", frames, writer) for i, frames in enumerate(sonorant.Store(path).values())])


def audio_cuts(paths):
    from lhotse import CutSet, Recording, SupervisionSegment

    cuts = [Recording.from_file(file).to_cut() for file in paths]
    for cut in cuts:
        cut.supervisions = [SupervisionSegment(cut.id, cut.recording_id, 0, cut.duration, text="")]
    return CutSet(cuts)


def lhotse_passes():
    from lhotse import Fbank, FbankConfig, dataset

    if source == "stored":
        cuts, steps = stored_cuts(), {}
    else:
        with open(path, newline="") as manifest:
            cuts = audio_cuts(path.parent / row["path"] for row in csv.DictReader(manifest))
        noises = audio_cuts(sorted(Path(noise[0]).glob("*.ogg"))).drop_supervisions()
        steps = {
            "cut_transforms": [
                dataset.PerturbSpeed([0.9, 1.1], p=2 / 3),
                dataset.CutMix(noises, SNR, p=0.5, pad_to_longest=False),
            ],
            "input_strategy": dataset.OnTheFlyFeatures(Fbank(FbankConfig(num_mel_bins=80))),
            "input_transforms": [dataset.SpecAugment()],
        }
    sampler = dataset.DynamicBucketingSampler(cuts, max_duration=SECONDS, num_buckets=BUCKETS, shuffle=True)
    loader = DataLoader(
        dataset.K2SpeechRecognitionDataset(**steps),
        sampler=sampler, batch_size=None, num_workers=workers, persistent_workers=workers > 0,
    )

    def one_pass(first):
        for epoch in range(first, first + epochs):
            sampler.set_epoch(epoch)
            yield from ((batch["inputs"], batch["supervisions"]["num_frames"]) for batch in loader)

    return map(one_pass, itertools.count(0, epochs))


passes = sonorant_passes() if library == "sonorant" else lhotse_passes()


def work():
    """Hundreds of frames, utterances, and for stored features the sum of a value from each."""
    totals = torch.zeros(3, dtype=torch.float64)
    for features, lengths in next(passes):
        probe = features[:, 0, 0].double().sum() if source == "stored" else 0
        totals += torch.tensor([int(lengths.sum()) / 100, len(lengths), probe], dtype=torch.float64)
    return totals


serve(work, lambda totals: totals)
