"""log_mel.py FOLDER PEER: 80-band log-mel of each WAV file, an utterance at a time, keeping none."""
import subprocess
import sys
from collections import deque
from pathlib import Path

import numpy as np
import soundfile
from serve import serve

folder, peer = Path(sys.argv[1]), sys.argv[2]
paths = sorted(folder.glob("*.wav"))
recordings = [soundfile.read(path, dtype="float32")[0] for path in paths]


def band_sums(matrices):
    return sum(np.asarray(matrix).sum(axis=0, dtype=np.float64) for matrix in matrices)


def serve_each(log_mel, inputs):
    sums = band_sums(map(log_mel, inputs))
    serve(lambda: deque(map(log_mel, inputs), maxlen=0), lambda _: sums)


def serve_kaldi():
    """Kaldi is a program, so its time includes reading one cached archive. Its output is discarded."""
    archive = folder.parent / "audio.ark"
    archive.write_bytes(b"".join(path.stem.encode() + b" " + path.read_bytes() for path in paths))

    def run(target):
        command = ["compute-fbank-feats", "--dither=0", "--num-mel-bins=80", f"ark:{archive}", target]
        subprocess.run(command, check=True, capture_output=True)

    text = folder.parent / "features.txt"
    run(f"ark,t:{text}")
    with text.open() as lines:
        sums = sum(np.array(line.rstrip("] \n").split(), float) for line in lines if "[" not in line)
    serve(lambda: run("ark:/dev/null"), lambda _: sums, in_children=True)


def serve_librosa():
    import librosa

    filters = librosa.filters.mel(sr=16000, n_fft=400, n_mels=80)

    def log_mel(samples):
        power = np.abs(librosa.stft(samples, n_fft=400, hop_length=160)) ** 2
        return np.log(np.maximum(filters @ power, 1e-10)).T

    serve_each(log_mel, recordings)


def serve_torchaudio():
    import torch
    import torchaudio

    torch.set_num_threads(1)
    tensors = [torch.from_numpy(samples) for samples in recordings]
    with torch.inference_mode():
        if peer == "torchaudio":
            mel = torchaudio.transforms.MelSpectrogram(
                n_fft=400, hop_length=160, n_mels=80, pad_mode="constant", norm="slaney", mel_scale="slaney")
            serve_each(lambda samples: mel(samples).clamp_(min=1e-10).log_().T, tensors)
        else:
            scaled = [32768 * samples[None] for samples in tensors]
            serve_each(lambda samples: torchaudio.compliance.kaldi.fbank(samples, num_mel_bins=80), scaled)


{"Kaldi": serve_kaldi, "librosa": serve_librosa}.get(peer, serve_torchaudio)()
