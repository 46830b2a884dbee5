"""Threads, the progress bar and Ctrl-C. tools/dev runs these under ThreadSanitizer too."""

import json
import os
import pty
import re
import signal
import subprocess
import unittest

from harness import HERE, ONHIT, SimTest


class Threads(SimTest):
    def test_the_report_is_the_same_for_any_number_of_threads(self):
        line = "sim Brawl --runs 300 --compare Claws,Cursed --json --threads"
        one, two, many = [self.onhit(line, threads, status=1).stdout for threads in ("1", "2", "7")]
        self.assertEqual(one, two)
        self.assertEqual(one, many)

    def test_so_is_the_sample_games(self):
        line = "sim Gauntlet --runs 4 --seconds 15 --json --project"
        one, two = [self.onhit(line, HERE.parents[1], "--threads", threads).stdout for threads in "12"]
        self.assertEqual(one, two)

    def test_a_terminal_shows_progress_and_ctrl_c_reports_what_has_finished(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        command = [ONHIT, *"sim Brawl --runs 1000000000 --threads 2 --json".split()]
        environment = {**os.environ, "TERM": "xterm"}
        with subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.PIPE, stderr=theirs) as sim:
            os.close(theirs)
            self.addCleanup(sim.kill)
            shown = b""
            while not re.search(rb"\[\.+\] [1-9]\d* of 1000000000", shown):
                shown += os.read(ours, 1000)
            sim.send_signal(signal.SIGINT)
            stopped = json.loads(sim.communicate()[0])
        self.assertEqual(sim.returncode, 130)
        self.assertEqual(stopped["planned_runs"], 1000000000)
        self.assertEqual(stopped["alternatives"], self.alternatives(f"Brawl --runs {stopped['runs']}"))

    def test_a_pipe_shows_no_progress(self):
        self.assertEqual(self.onhit("sim Brawl --runs 2000").stderr, "")


unittest.main()
