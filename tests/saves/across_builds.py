"""Records each encounter of the sample game with one build of the command, and replays it with another.

Usage: across_builds.py RECORDER PLAYER
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def replay(command, recording):
    """The line that says how it went, with the final state hash."""
    return subprocess.run([command, "replay", recording], stdout=subprocess.PIPE, text=True).stdout


def main(recorder, player):
    scripts = "\n".join(path.read_text() for path in sorted((CHECKOUT / "scripts").rglob("*.lua")))
    encounters = re.findall(r'^encounter "(.+?)"', scripts, re.M)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in encounters:
            recording = f"{folder}/{name}.ohrec"
            options = ["--project", CHECKOUT, "--encounter", name, "--record", recording]
            subprocess.run([recorder, "run", *options], stdout=subprocess.DEVNULL)
            own, other = replay(recorder, recording), replay(player, recording)
            failures += "plays as recorded" not in own or own != other
            print(own if own == other else own + other, end="")
    return 0 if encounters and not failures else 1


sys.exit(main(*sys.argv[1:]))
