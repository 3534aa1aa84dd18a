"""Trains a classifier of spoken words in PyTorch, on batches streamed from `sonorant batches`.

    sonorant features all.csv --preset kaldi-mfcc --out feats
    sonorant split all.csv --ratios 0.8,0,0.2 --out splits
    python train_pytorch.py feats splits

SONORANT in the environment replaces the command, as in SONORANT="npx sonorant".
"""
import os
import shlex
import sys

import torch
import webdataset
from torch import nn

store, splits = sys.argv[1:]
scaler = os.path.join(splits, "scaler.json")


def batches(split, *flags):
    command = ["batches", store, "--subset", os.path.join(splits, f"{split}.csv"), "--labels", "label"]
    command += ["--layout", "feature-first", "--batch-size", "32", "--out", "-", *flags]
    url = f"pipe:{os.environ.get('SONORANT', 'sonorant')} {shlex.join(command)}"
    # A list of one keeps webdataset from expanding braces in the paths.
    for sample in webdataset.WebDataset([url], shardshuffle=False).decode():
        arrays = (torch.from_numpy(sample[f"{name}.npy"]) for name in ("features", "mask", "label"))
        yield *arrays, sample["batch.json"]


class Classifier(nn.Module):
    def __init__(self, bands, words):
        super().__init__()
        self.frames = nn.Sequential(
            nn.Conv1d(bands, 64, 5, padding="same"), nn.ReLU(),
            nn.Conv1d(64, 64, 5, padding="same", dilation=3), nn.ReLU(),
        )
        self.words = nn.Linear(64, words)

    def forward(self, features, mask):
        mask = mask[:, None, :]
        return self.words((self.frames(features) * mask).sum(2) / mask.sum(2))


torch.manual_seed(0)
model = None
training = batches("train", "--scale", "standard", "--save-scaler", scaler, "--crop", "48", "--epochs", "10")
for features, mask, labels, batch in training:
    if model is None:
        model = Classifier(features.shape[1], batch["classes"]["label"])
        optimiser = torch.optim.Adam(model.parameters(), 3e-3)
    loss = nn.functional.cross_entropy(model(features, mask), labels)
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    if batch["index"] == batch["count"] - 1:
        print(f"epoch {batch['epoch']}: last loss {loss.item():.3f}")

with torch.no_grad():
    testing = batches("test", "--scaler", scaler, "--order", "sequential")
    correct = torch.cat([model(features, mask).argmax(1) == labels for features, mask, labels, _ in testing])
print(f"test: {100 * correct.float().mean():.1f}% of {len(correct)}")
