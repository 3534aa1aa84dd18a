import sys

import numpy as np
import soxr
from serve import serve

path, from_rate, to_rate = sys.argv[1:]
samples = np.fromfile(path, np.float32)

serve(lambda: soxr.resample(samples, int(from_rate), int(to_rate), "HQ"), lambda output: output[::997])
