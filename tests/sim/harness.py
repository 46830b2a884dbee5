"""Runs the onhit command, whose path is the first argument, in a copy of the small project beside this file."""

import json
import shlex
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))
from scratch import ONHIT, ScratchTest  # noqa: E402

HERE = Path(__file__).resolve().parent


def find(entries, **wanted):
    (entry,) = [each for each in entries if wanted.items() <= each.items()]
    return entry


class SimTest(ScratchTest):
    def setUp(self):
        super().setUp()
        self.folder /= "game"
        shutil.copytree(HERE / "project", self.folder)

    def onhit(self, line, *more, status=0):
        return self.run_command([ONHIT, *shlex.split(line), *more], status)

    def alternatives(self, line, *more, status=0):
        return json.loads(self.onhit("sim --json " + line, *more, status=status).stdout)["alternatives"]

    def baseline(self, line, *more, status=0):
        return self.alternatives(line, *more, status=status)[0]

    def replay(self, command, status=0):
        """Runs a command as a shell would, and gives what the log says of the fight."""
        lines = self.run_command(command + " --json", status, shell=True).stdout.splitlines()
        events = [json.loads(line) for line in lines]
        hits = [event for event in events if event["type"] == "hit"]
        ending = find(events, type="encounter_ended")
        return {
            "won": ending["reason"] == "won",
            "seconds": ending["time"],
            "dealt": sum(hit["dealt"] for hit in hits if hit["unit_kind"] != "Hero"),
            "taken": sum(hit["dealt"] for hit in hits if hit["unit_kind"] == "Hero"),
            "errors": [event["message"] for event in events if event["type"] == "error"],
        }

    def assert_covers(self, estimate, expected):
        self.assertLessEqual(estimate["low"], expected)
        self.assertGreaterEqual(estimate["high"], expected)
