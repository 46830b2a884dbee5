"""What the checks of installed copies share."""
import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
LIBRARIES = {"onhit": "onhit.h", "onhit-net": "onhit_net.h"}  # Each one's name in pkg-config, and its header.
PATIENCE = 900  # Seconds. It only keeps a hang from lasting for ever.


def run(*command, status=0, env=None, **options):
    """Gives the command's output, with its standard error."""
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                            timeout=PATIENCE, env={**os.environ, **(env or {})}, **options)
    if result.returncode != status:
        raise AssertionError(f"{shlex.join(map(str, command))} exited with {result.returncode}:\n{result.stdout}")
    return result.stdout


class ScratchTest(unittest.TestCase):
    """The tests of a class share a folder, `scratch`, outside the checkout."""

    maxDiff = None

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scratch = Path(folder.name).resolve()
