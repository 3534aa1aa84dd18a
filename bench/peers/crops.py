"""The crops of plan.json through PyTorch's DataLoader, or by bare copies into one buffer."""
import json
import sys
from pathlib import Path

import numpy as np
from serve import serve

folder, kind = Path(sys.argv[1]), sys.argv[2]
FRAMES, BANDS = 200, 80
plan = json.loads((folder / "plan.json").read_text())
frames = np.memmap(folder / "frames.f32", np.float32, "r").reshape(-1, BANDS)

if kind == "hdf5":
    import h5py

    with h5py.File(folder / "frames.h5", "w") as file:
        file["frames"] = frames
    frames = h5py.File(folder / "frames.h5")["frames"]
else:
    np.save(folder / f"{kind}.npy", frames)
    # A plain view of the mapping slices several times faster than np.memmap does.
    frames = np.asarray(np.load(folder / f"{kind}.npy", mmap_mode="c"))

if kind == "memcpy":
    batch = np.empty((len(plan[0]), FRAMES, BANDS), np.float32)
    views = [[frames[start : start + FRAMES] for start in starts] for starts in plan]

    def batches():
        for crops in views:
            np.concatenate(crops, out=batch.reshape(-1, BANDS))
            yield batch

else:
    import torch

    class Crops(torch.utils.data.Dataset):
        def __getitem__(self, start):
            return torch.from_numpy(frames[start : start + FRAMES])

    def batches():
        return torch.utils.data.DataLoader(Crops(), batch_sampler=plan)


def work():
    size = len(plan[0]) * FRAMES * BANDS
    return [float(batch.reshape(-1)[step * 7919 % size]) for step, batch in enumerate(batches())]


serve(work, lambda probes: probes)
