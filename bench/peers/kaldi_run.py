"""Kaldi's i-vector system. The recipe times itself, which leaves out converting the audio to WAV."""
import re
import subprocess
import sys
from pathlib import Path

from serve import serve

script, work, lists = sys.argv[1], Path(sys.argv[2]) / "kaldi", sys.argv[3:]
serve(
    lambda: subprocess.run(["bash", script, work, *lists], check=True, capture_output=True, text=True).stdout,
    lambda printed: [float(re.search(r"^EER (\S+) %", printed, re.M)[1])],
    in_children=True,
    seconds_of=lambda printed: float(re.search(r"^total (\S+) s", printed, re.M)[1]),
)
