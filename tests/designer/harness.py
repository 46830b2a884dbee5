"""Runs the onhit command, whose path is the first argument, in a folder outside the checkout."""

import itertools
import subprocess
import sys
import threading
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
from scratch import CHECKOUT, ONHIT, PATIENCE, ScratchTest  # noqa: E402, F401


class CommandTest(ScratchTest):
    def onhit(self, *arguments, status=0):
        """Gives what it printed on both streams."""
        result = self.run_command([ONHIT, *arguments], status, stderr=subprocess.STDOUT, encoding=None)
        return result.stdout.decode(errors="replace")

    def until_watching(self, process):
        """Gives what a command under --watch prints in one go. One that stalls is ended, which fails the test."""
        guard = threading.Timer(PATIENCE, process.kill)
        guard.start()
        output = "".join(itertools.takewhile(lambda line: "watching for saves" not in line, process.stdout))
        guard.cancel()
        self.assertIsNone(process.poll(), output)
        return output
