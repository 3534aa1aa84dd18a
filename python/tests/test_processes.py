import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CHECKOUT
from processes import commands_on, wait_for_none
from torch.utils.data import DataLoader

import sonorant


def test_the_command_ends_with_its_iterator(store, monkeypatch):
    batches = sonorant.Batches(store.path, batch_size=2, endless=True)
    for _ in DataLoader(batches, batch_size=None, num_workers=1):
        assert len(commands_on(store.path)) == 1
        break
    wait_for_none(store.path)

    iterator = iter(batches)
    next(iterator)
    os.kill(*commands_on(store.path), signal.SIGKILL)
    with pytest.raises(sonorant.SonorantError, match="killed by signal 9"):
        list(iterator)

    monkeypatch.setenv("SONORANT_COMMAND", f"""sh -c '"$@"; true' sh {os.environ["SONORANT_COMMAND"]}""")
    for _ in batches:
        assert len(commands_on(store.path)) == 2
        break
    wait_for_none(store.path)


READER = """
import os, sys
sys.modules["torch"] = None
import sonorant
iterator = iter(sonorant.Batches(sys.argv[1], batch_size=2, endless=True))
shape = next(iterator)["features"].shape
# The forked process, like a worker of another loader, outlives this one.
if os.fork():
    print(sonorant.__file__, shape[0], flush=True)
sys.stdin.read()
"""


def test_installed_from_git_it_needs_no_torch_and_its_command_ends_when_it_is_killed(store, tmp_path):
    url = f"git+{CHECKOUT.as_uri()}#subdirectory=python"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", tmp_path, url], check=True)
    assert (tmp_path / "sonorant" / "py.typed").exists()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", READER, store.path], cwd=tmp_path, **pipes) as reader:
        assert reader.stdout.readline() == f"{Path(tmp_path, 'sonorant', '__init__.py')} 2\n"
        assert len(commands_on(store.path)) == 1
        reader.kill()
        wait_for_none(store.path)
