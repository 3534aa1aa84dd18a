"""A diagonal GMM's E-step in PyTorch on a GPU, in float32, from frames in the host's memory to sums there."""
import sys

import numpy as np
import torch
from safetensors.numpy import load_file
from serve import serve

frames_path, start_path, passes = sys.argv[1:3] + [int(sys.argv[3])]
device = torch.accelerator.current_accelerator() if torch.accelerator.is_available() else None
if device is None:
    sys.exit("Error: this PyTorch has no GPU. Point SONORANT_PEERS at an environment whose PyTorch has one.")

frames = torch.from_numpy(np.load(frames_path))
start = load_file(start_path)
BLOCK = 65536


def e_step():
    weights, variances = start["weights"], start["variances"]
    origin = weights @ start["means"]
    means = start["means"] - origin
    constant = np.log(weights) - 0.5 * (np.log(2 * np.pi * variances) + means**2 / variances).sum(1)
    table = np.vstack([constant, (means / variances).T, -0.5 / variances.T])
    table, origin = (torch.from_numpy(values).float().to(device) for values in (table, origin))
    sums, log_likelihood = torch.zeros(table.shape, dtype=torch.float64), 0.0
    for block in frames.split(BLOCK):
        x = block.to(device) - origin
        terms = torch.cat([torch.ones_like(x[:, :1]), x, x * x], 1)
        joint = terms @ table
        posteriors = joint.softmax(1)
        log_likelihood += (joint.amax(1) - posteriors.amax(1).log()).sum().item()
        sums += (terms.T @ posteriors).cpu()
    return sums, log_likelihood


serve(lambda: [e_step() for _ in range(passes)][-1], lambda result: result[0][0])
