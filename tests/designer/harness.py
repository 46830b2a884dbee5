"""Runs the onhit command, whose path is the first argument, in a folder outside the checkout."""

import itertools
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

ONHIT = Path(sys.argv.pop(1)).resolve()
CHECKOUT = Path(__file__).resolve().parents[2]


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def onhit(self, *arguments, status=0):
        """Gives what it printed on both streams."""
        result = subprocess.run(
            [ONHIT, *arguments], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120
        )
        output = result.stdout.decode(errors="replace")
        self.assertEqual(result.returncode, status, output)
        return output

    def until_watching(self, process):
        """Gives what a command under --watch prints in one go. One that stalls is ended, which fails the test."""
        guard = threading.Timer(120, process.kill)
        guard.start()
        output = "".join(itertools.takewhile(lambda line: "watching for saves" not in line, process.stdout))
        guard.cancel()
        self.assertIsNone(process.poll(), output)
        return output
