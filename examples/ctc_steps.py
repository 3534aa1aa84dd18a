"""Takes some steps of CTC training in PyTorch, on features of freshly augmented audio.

    python ctc_steps.py MANIFEST

The manifest has a `text` column.
"""

import sys

import sonorant
import torch
from torch import nn
from torch.utils.data import DataLoader

# The data.
features = {"preset": "kaldi-fbank", "bands": 40, "normalise": "utterance", "normalise_variance": True}
changes = {"augment": ["speed", "noise"], "spec_augment": True}
batches = sonorant.Batches(sys.argv[1], transcripts=True, max_frames=4000, steps=12, **features, **changes)

# The network halves the frame rate. Code 0 is no character's, so it is the blank.
torch.manual_seed(0)
network = nn.Sequential(
    nn.Conv1d(40, 128, 5, stride=2, padding=2),
    nn.ReLU(),
    nn.Conv1d(128, len(batches.labels["text"]), 5, padding=2),
    nn.LogSoftmax(1),
)
optimiser = torch.optim.Adam(network.parameters(), 3e-3)

for batch in DataLoader(batches, batch_size=None):
    posteriors = network(batch["features"].transpose(1, 2)).permute(2, 0, 1)
    loss = nn.functional.ctc_loss(
        posteriors, batch["text"], (batch["lengths"] + 1) // 2, batch["text_lengths"]
    )
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()
    print(f"loss {loss.item():.2f} on {len(batch['ids'])} utterances, such as {batch['texts'][0]!r}")
