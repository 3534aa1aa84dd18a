"""Kaldi's i-vector system. Its first run, the warm-up, also converts the audio to WAV; later ones reuse that."""
import subprocess
import sys
from pathlib import Path

from serve import serve

script, work, lists = sys.argv[1], Path(sys.argv[2]) / "kaldi", sys.argv[3:]
serve(
    lambda: subprocess.run(["bash", script, work, *lists], check=True, capture_output=True),
    lambda done: [float(done.stdout.splitlines()[-1].split()[1])],  # Its last line is "EER 5.2 % list".
    in_children=True,
)
