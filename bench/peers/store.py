"""The same items as .npy files and as HDF5. Every read is copied into one float32 buffer."""
import json
import os
import shutil
import sys

import h5py
import numpy as np
from serve import serve

scratch, layout, job = sys.argv[1:]
folder = f"{scratch}/{layout}"
frames = np.load(f"{scratch}/frames.npy")
with open(f"{scratch}/plan.json") as file:
    plan = json.load(file)
items = [frames[start:end] for start, end in plan["ranges"]]
starts = np.cumsum([0] + [len(item) for item in items]).tolist()


def write():
    shutil.rmtree(folder, ignore_errors=True)
    os.mkdir(folder)
    if layout == "files":
        for number, item in enumerate(items):
            np.save(f"{folder}/{number}.npy", item)
    elif layout == "single":
        with open(f"{folder}/all.npy", "wb") as file:
            header = {"descr": "<f4", "fortran_order": False, "shape": (starts[-1], frames.shape[1])}
            np.lib.format.write_array_header_1_0(file, header)
            for item in items:
                file.write(item)
    else:
        with h5py.File(f"{folder}/all.h5", "w") as file:
            for number, item in enumerate(items):
                file[str(number)] = item
    for name in [*os.listdir(folder), "."]:
        descriptor = os.open(f"{folder}/{name}", os.O_RDONLY)
        os.fsync(descriptor)
        os.close(descriptor)


def open_items():
    """Everything is opened once, before the clock starts."""
    if layout == "files":
        return [np.asarray(np.load(f"{folder}/{number}.npy", mmap_mode="r")) for number in range(len(items))]
    if layout == "single":
        whole = np.asarray(np.load(f"{folder}/all.npy", mmap_mode="r"))
        return [whole[start:end] for start, end in zip(starts, starts[1:])]
    file = h5py.File(f"{folder}/all.h5")
    return [file[str(number)] for number in range(len(items))]


def read():
    last_values = []
    for item, start, end in reads:
        target[: end - start] = opened[item][start:end]
        last_values.append(target[end - start - 1, -1])
    return last_values


if job == "write":
    serve(write, lambda _: open_items()[-1][0])
else:
    opened = open_items()
    target = np.empty_like(frames)
    if job == "random":
        reads = [(item, start, start + plan["cropFrames"]) for item, start in plan["crops"]]
    else:
        reads = [(number, 0, len(item)) for number, item in enumerate(items)]
    serve(read, lambda last_values: last_values)
