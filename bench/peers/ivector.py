import os
import struct
import sys

import numpy as np
from kaldi_files import array, integer, kaldi, write_ark
from serve import serve

scratch, job, offset = sys.argv[1:]
os.chdir(scratch)
weights, lengths = np.load("weights.npy"), np.load("lengths.npy")
means, variances = (np.load(f"{name}.npy").reshape(len(weights), -1) for name in ("means", "variances"))
components, dimensions = means.shape
loadings = np.load("loadings.npy").reshape(components, dimensions, -1)
utterances = np.split(np.load("frames.npy").reshape(-1, dimensions), np.cumsum(lengths)[:-1])
items = [(f"u{index:05}", frames) for index, frames in enumerate(utterances)]
write_ark("feats", "FM", items)
write_ark("few", "FM", items[:5])

with open("ubm", "wb") as file:
    file.write(b"\0B<DiagGMM> <WEIGHTS> " + array("FV", weights))
    file.write(b"<MEANS_INVVARS> " + array("FM", means / variances))
    file.write(b"<INV_VARS> " + array("FM", 1 / variances) + b"</DiagGMM> ")
with open("extractor", "wb") as file:
    file.write(b"\0B<IvectorExtractor> <w> " + array("DM", np.zeros((0, 0))) + b"<w_vec> " + array("DV", weights))
    file.write(b"<M> " + integer(components) + b"".join(array("DM", own) for own in loadings) + b"<SigmaInv> ")
    for variance in variances:
        file.write(array("DP", np.diag(1 / variance)[np.tril_indices(dimensions)], dimensions))
    file.write(b"<IvectorOffset> \x08" + struct.pack("<d", float(offset)) + b"</IvectorExtractor> ")

# Its recipes prune at 0.025, which would be further from our exact posteriors and no quicker to compute.
POSTERIORS = "gmm-global-get-post --n=30 --min-post=0.0001 ubm ark:feats"


def vectors_of(text):
    return np.array([line.split()[2:-1] for line in text.splitlines()[:5]], float)


def train():
    kaldi("ivector-extractor-acc-stats --update-variances=false --compute-auxf=false extractor ark:feats ark,s,cs:post acc")
    kaldi("ivector-extractor-est --num-threads=1 --gaussian-min-count=1 extractor acc trained")


def distances(_):
    vectors = vectors_of(kaldi("ivector-extract trained ark:few ark,s,cs:post ark,t:-"))
    with open("trained", "rb") as file:
        contents = file.read()
    layout = np.dtype([("header", "V13"), ("values", "<f8", loadings.shape[1:])])
    trained = np.frombuffer(contents, layout, components, contents.index(b"<M> ") + 9)["values"]
    return [np.linalg.norm(trained @ (vector - vectors[0]) / np.sqrt(variances)) for vector in vectors[1:]]


def extract():
    return kaldi(f"{POSTERIORS} ark:- | ivector-extract --compute-objf-change=false extractor ark:feats ark,s,cs:- ark,t:-")


if job == "train":
    kaldi(f"{POSTERIORS} ark:post")
    serve(train, distances, in_children=True)
else:
    serve(extract, lambda text: vectors_of(text).ravel(), in_children=True)
