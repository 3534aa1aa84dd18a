"""Kaldi's binary files, and its programs."""
import struct
import subprocess

import numpy as np


def integer(value):
    return b"\x04" + struct.pack("<i", value)


def array(token, values, *sizes):
    """A matrix (FM, DM), vector (FV, DV) or packed symmetric matrix (DP)."""
    values = np.ascontiguousarray(values, "<f4" if token[0] == "F" else "<f8")
    return f"{token} ".encode() + b"".join(map(integer, sizes or values.shape)) + values.tobytes()


def write_ark(path, token, items):
    with open(path, "wb") as file:
        for name, values in items:
            file.write(f"{name} ".encode() + b"\0B" + array(token, values))


def kaldi(command):
    """Runs a shell line, and returns what it prints."""
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(" ".join(done.stderr.splitlines()[-30:]))
    return done.stdout
