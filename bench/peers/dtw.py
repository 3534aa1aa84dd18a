import sys

import librosa
import numpy as np
from serve import serve

path, frames, bands, distance = sys.argv[1:]
# SciPy computes distances in float64, so the conversion is left out of the timing.
words = [word.T for word in np.fromfile(path, np.float32).reshape(-1, int(frames), int(bands)).astype(np.float64)]


def align(first, second):
    total, steps = librosa.sequence.dtw(first, second, metric=distance)
    return total[-1, -1], steps


serve(
    lambda: [align(first, second) for first in words for second in words if second is not first],
    lambda alignments: [x for cost, steps in alignments for x in (cost, len(steps), *steps.mean(0))],
)
