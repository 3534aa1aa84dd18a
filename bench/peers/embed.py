"""sherpa-onnx's embedding of each file of a manifest, which libsndfile decodes."""
import csv
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import numpy as np
import sherpa_onnx
import soundfile
from serve import serve

manifest, encoder, workers, inner = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4])
limits = iter([int(sys.argv[5])])  # Only the warm-up has one.
extractor = sherpa_onnx.SpeakerEmbeddingExtractor(
    sherpa_onnx.SpeakerEmbeddingExtractorConfig(model=encoder, num_threads=inner)
)


def embed(row):
    samples, rate = soundfile.read(manifest.parent / row["path"], dtype="float32")
    stream = extractor.create_stream()
    stream.accept_waveform(rate, samples)
    stream.input_finished()
    return extractor.compute(stream)


def work():
    with open(manifest, newline="") as rows, ThreadPoolExecutor(workers) as pool:
        return np.array(list(pool.map(embed, islice(csv.DictReader(rows), next(limits, None)))))


serve(work, lambda vectors: (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).ravel())
