"""Trains a siamese network on pairs of spoken words in PyTorch, and re-aligns the pairs with it once.

    python siamese_words.py MANIFEST FOLDER

The manifest has a recording for each word, with a `label` and a `speaker`. A third of the speakers are kept
for the across-speaker ABX test.
"""

import sys
from pathlib import Path

import numpy as np
import sonorant
import torch
from torch import nn
from torch.utils.data import DataLoader

manifest, folder = sys.argv[1], Path(sys.argv[2])
mfcc = folder / "mfcc"

# The data.
sonorant.run(
    "features", manifest, preset="kaldi-mfcc", normalise="speaker", normalise_variance=True, out=mfcc
)
sonorant.run("split", mfcc, group="speaker", ratios=[0.67, 0, 0.33], out=folder)
sonorant.run("pairs", mfcc, subset=folder / "train.csv", count=2000, restart=True, out=folder / "pairs")
pairs = sonorant.Batches(folder / "pairs", batch_size=16, left=3, right=3)
unheard = sonorant.Batches(mfcc, subset=folder / "test.csv", batch_size=1, left=3, right=3)

# The network.
torch.manual_seed(0)
network = nn.Sequential(nn.Linear(7 * 13, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 40))
optimiser = torch.optim.Adam(network.parameters(), 1e-3)


def embed(frames: np.ndarray) -> torch.Tensor:
    return network(torch.from_numpy(frames))


def abx_error(store: Path) -> float:
    return sonorant.run("abx", store, subset=folder / "test.csv", on="label", across="speaker")["error"]


for epoch in range(2):
    if epoch > 0:
        print(f"Re-aligned {pairs.realign(embed)['pairs']} pairs")
    pairs.set_epoch(epoch)
    for batch in DataLoader(pairs, batch_size=None):
        # Frames of one word should point the same way, and frames of different words at right angles.
        cosine = nn.functional.cosine_similarity(network(batch["x1"]), network(batch["x2"]))
        optimiser.zero_grad()
        torch.where(batch["same_word"] == 1, (1 - cosine) / 2, cosine**2).mean().backward()
        optimiser.step()

embeddings = ((batch["ids"][0], embed(batch["features"][0])) for batch in unheard)
sonorant.write_store(folder / "embeddings", embeddings, manifest=folder / "test.csv")
print(f"ABX error of the MFCCs: {100 * abx_error(mfcc):.2f}%")
print(f"ABX error of the embeddings: {100 * abx_error(folder / 'embeddings'):.2f}%")
