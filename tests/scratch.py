"""What the tests of the command share. The command's path is the first argument of each."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ONHIT = Path(sys.argv.pop(1)).resolve()
CHECKOUT = Path(__file__).resolve().parents[1]
PATIENCE = 240  # Seconds. It only keeps a hang from lasting for ever.


class ScratchTest(unittest.TestCase):
    """Each test has an empty `folder` that is in no project, where it writes files and runs commands."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_command(self, command, status=0, cwd=None, **options):
        """A `status` of None allows any."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
        result = subprocess.run(command, cwd=cwd or self.folder, timeout=PATIENCE, **options)
        if status is not None:
            self.assertEqual(result.returncode, status, f"{command}:\n{result.stdout}{result.stderr or ''}")
        return result
