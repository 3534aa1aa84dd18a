"""sherpa-onnx's diarisation, with its defaults and the threshold that suits these conversations."""
import sys
import wave
from pathlib import Path

import numpy as np
import onnx
import sherpa_onnx
from serve import serve

wav, segmenter, encoder, scratch = sys.argv[1:]

# It reads the segmenter's geometry from metadata that this export lacks.
model = onnx.load(segmenter)
geometry = {"sample_rate": 16000, "window_size": 160000, "receptive_field_size": 991, "receptive_field_shift": 270}
classes = {"num_speakers": 3, "powerset_max_classes": 2, "num_classes": 7}
onnx.helper.set_model_props(model, {key: str(value) for key, value in (geometry | classes).items()})
described = str(Path(scratch) / "segmenter.onnx")
onnx.save(model, described)

diariser = sherpa_onnx.OfflineSpeakerDiarization(
    sherpa_onnx.OfflineSpeakerDiarizationConfig(
        segmentation=sherpa_onnx.OfflineSpeakerSegmentationModelConfig(
            pyannote=sherpa_onnx.OfflineSpeakerSegmentationPyannoteModelConfig(model=described), num_threads=1
        ),
        embedding=sherpa_onnx.SpeakerEmbeddingExtractorConfig(model=encoder, num_threads=1),
        clustering=sherpa_onnx.FastClusteringConfig(num_clusters=-1, threshold=0.7),
    )
)


def work():
    with wave.open(wav) as source:
        samples = np.frombuffer(source.readframes(source.getnframes()), "<i2").astype("f4") / 32768
    return diariser.process(samples).sort_by_start_time()


def seconds_heard(turns):
    total = reached = 0
    for turn in turns:
        total += max(turn.end - max(turn.start, reached), 0)
        reached = max(reached, turn.end)
    return [total]


serve(work, seconds_heard)
