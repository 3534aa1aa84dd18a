import subprocess
import time


def commands_on(path):
    """The processes of `sonorant batches PATH`, and any shells around them."""
    found = subprocess.run(["ps", "-Aww", "-o", "pid=,args="], capture_output=True, text=True, check=True)
    return [int(line.split()[0]) for line in found.stdout.splitlines() if f"batches {path}" in line]


def wait_for_none(path):
    deadline = time.monotonic() + 20
    while commands_on(path):
        assert time.monotonic() < deadline
        time.sleep(0.05)
