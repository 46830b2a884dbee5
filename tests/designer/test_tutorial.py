"""Runs each sh block of the tutorial as written, and looks for the lines of the text block after it."""

import os
import re
import subprocess
import unittest

from harness import CHECKOUT, ONHIT, CommandTest

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```$", (CHECKOUT / "docs/tutorial.md").read_text(encoding="utf-8"), re.M | re.S)


class Tutorial(CommandTest):
    def start(self, commands):
        path = f"{ONHIT.parent}{os.pathsep}{os.environ['PATH']}"
        process = subprocess.Popen(["bash", "-e", "-c", commands], cwd=self.folder, env={**os.environ, "PATH": path},
                                   stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def finish(self, commands):
        """Follows the block into the folder where it ends."""
        process = self.start(commands + "pwd")
        output = process.communicate(timeout=240)[0]
        self.assertEqual(process.returncode, 0, commands + output)
        self.folder /= output.splitlines()[-1]
        return output

    def test_every_command_works_and_prints_what_the_page_shows(self):
        self.assertEqual([kind for kind, _ in BLOCKS], ["sh", "text"] * (len(BLOCKS) // 2))
        self.assertGreaterEqual(len(BLOCKS), 14)
        watcher = None
        for (_, commands), (_, shown) in zip(BLOCKS[::2], BLOCKS[1::2]):
            if watcher:
                self.finish(commands)
                output = self.until_watching(watcher)
                watcher.terminate()
                watcher.wait(timeout=120)
                watcher = None
            elif "--watch" in commands:
                watcher = self.start("exec " + commands)
                output = self.until_watching(watcher)
            else:
                output = self.finish(commands)
            for line in shown.splitlines():
                self.assertIn(line, output, commands)


unittest.main()
