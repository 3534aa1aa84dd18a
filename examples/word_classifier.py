"""Trains a classifier of spoken words in PyTorch.

    python word_classifier.py MANIFEST FOLDER

The manifest has a recording for each word, with a `label`, as for the Free Spoken Digit Dataset.
"""

import sys
from pathlib import Path

import sonorant
import torch
from torch import nn
from torch.utils.data import DataLoader

manifest, folder = sys.argv[1], Path(sys.argv[2])

# The data.
sonorant.run("features", manifest, preset="kaldi-mfcc", out=folder / "mfcc")
sonorant.run("split", folder / "mfcc", ratios=[0.8, 0, 0.2], out=folder)
both = {"labels": "label", "layout": "feature-first", "batch_size": 32}
scaling = {"scale": "standard", "save_scaler": folder / "scaler.json"}
train = sonorant.Batches(folder / "mfcc", subset=folder / "train.csv", crop=48, epochs=10, **scaling, **both)
test = sonorant.Batches(folder / "mfcc", subset=folder / "test.csv", scaler=folder / "scaler.json", **both)

# The network.
torch.manual_seed(0)
frames = nn.Sequential(
    nn.Conv1d(13, 64, 5, padding="same"),
    nn.ReLU(),
    nn.Conv1d(64, 64, 5, padding="same", dilation=3),
    nn.ReLU(),
)
words = nn.Linear(64, len(train.labels["label"]))
optimiser = torch.optim.Adam([*frames.parameters(), *words.parameters()], 3e-3)


def scores(batch: dict[str, torch.Tensor]) -> torch.Tensor:
    mask = batch["mask"][:, None, :]
    return words((frames(batch["features"]) * mask).sum(2) / mask.sum(2))


for batch in DataLoader(train, batch_size=None):
    optimiser.zero_grad()
    nn.functional.cross_entropy(scores(batch), batch["label"]).backward()
    optimiser.step()

with torch.no_grad():
    correct = torch.cat(
        [scores(batch).argmax(1) == batch["label"] for batch in DataLoader(test, batch_size=None)]
    )
print(f"test: {100 * correct.float().mean():.1f}% of {len(correct)}")
