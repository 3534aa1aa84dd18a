import itertools
import os
import sys
from pathlib import Path

import numpy as np
from kaldi_files import kaldi, write_ark
from serve import serve

os.chdir(sys.argv[1])
vectors = np.load("vectors.npy")
recordings, count, _ = vectors.shape
speakers = range(count)
write_ark("all.ark", "FV", ((f"u{take}-{s}", vectors[take, s]) for take in range(recordings) for s in speakers))
write_ark("means.ark", "FV", ((f"s{s}", vectors[:-1, s].mean(0)) for s in speakers))
write_ark("tests.ark", "FV", ((f"t{s}", vectors[-1, s]) for s in speakers))
Path("spk2utt").write_text("".join(f"s{s} {' '.join(f'u{take}-{s}' for take in range(recordings))}\n" for s in speakers))
Path("counts").write_text("".join(f"s{s} {recordings - 1}\n" for s in speakers))
Path("kaldi-trials").write_text("".join(f"s{s} t{t}\n" for s in speakers for t in speakers))
kaldi("ivector-compute-plda ark:spk2utt ark:all.ark plda")


def score():
    kaldi("ivector-plda-scoring --normalize-length=false --num-utts=ark:counts plda ark:means.ark ark:tests.ark kaldi-trials out")


def digest(_):
    with open("out") as file:
        return [line.split()[2] for line in itertools.islice(file, 2 * count)]


serve(score, digest, in_children=True)
