"""Plays the same fights with several builds of the command. Their logs and recordings must be the same to the byte,
and each must replay the first one's recording.

Usage: across_builds.py SEEDS COMMAND COMMAND...

Each COMMAND is split into words as by the shell, so it may start with an emulator.
"""

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
CRUCIBLE = CHECKOUT / "tests/determinism/project"


def output(command: str, *arguments: object) -> bytes:
    return subprocess.run([*shlex.split(command), *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout


def encounters(project: Path) -> list[str]:
    scripts = "\n".join(path.read_text() for path in sorted((project / "scripts").rglob("*.lua")))
    return re.findall(r'^encounter "(.+?)"', scripts, re.M)


def differences(commands: list[str], project: Path, encounter: str, seed: int) -> list[str]:
    """JSON has every digit of each number and each term, and a recording has four state hashes a second."""
    results = []
    with tempfile.TemporaryDirectory() as folder:
        for number, command in enumerate(commands):
            recording = Path(folder, f"{number}.ohrec")
            log = output(command, "run", "--project", project, "--encounter", encounter, "--seed", seed, "--json",
                         "--explain", "--record", recording)
            results.append({"log": log, "recording": recording.read_bytes(),
                            "replay": output(command, "replay", "--trust", Path(folder, "0.ohrec"))})
    events = results[0]["log"].count(b"\n")
    print(f"{encounter}, seed {seed}: {events} events,", results[0]["replay"].decode().partition(": ")[2], end="")
    return [f"{encounter}, seed {seed}: another {what} from {command}"
            for command, result in zip(commands, results) for what in result if result[what] != results[0][what]]


def main(seeds: str, *commands: str) -> bool:
    fights = [(project, name, seed + 1) for project in (CHECKOUT, CRUCIBLE) for name in encounters(project)
              for seed in range(int(seeds))]
    found = [difference for fight in fights for difference in differences(list(commands), *fight)]
    for command in commands:
        print(command, output(command, "test", CRUCIBLE / "pinned.lua").decode(), end="")
    print(*found, f"{len(fights)} fights in {len(commands)} builds, with {len(found)} differences", sep="\n")
    return len(fights) > 1 and len(commands) > 1 and not found


sys.exit(not main(*sys.argv[1:]))
