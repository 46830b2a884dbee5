"""--watch: going again on each save."""
import json
import os
import re
import select
import shutil
import signal
import subprocess
import time
import unittest

from harness import ARENA, FAILING, ONHIT, PATIENCE, CommandTest

WAITING = "watching for saves; Ctrl-C stops\n"
PERKS = ARENA["items/perks.lua"]
BUCKETS = "run", "tests/fights.lua", "--filter", "Buckets"


def stronger_banner(factor):
    return PERKS.replace("1.5", str(factor))


class Watch(CommandTest):
    def watch(self, *arguments, cwd=None):
        # A shell ignores Ctrl-C in what it starts in the background, and children inherit that.
        self.process = subprocess.Popen([ONHIT, *arguments, "--watch"], cwd=cwd or self.project,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.unread = ""
        self.addCleanup(self.interrupt, self.process)

    def interrupt(self, process):
        """Also proves that it was still going."""
        process.send_signal(signal.SIGINT)
        try:
            process.wait(PATIENCE)
        finally:
            process.kill()
            process.stdout.close()
        self.assertEqual(process.returncode, -signal.SIGINT)

    def shows(self, text):
        """Returns the next round that has this text. A save caught half written may cause a round before it."""
        rounds = []
        while not rounds or text not in rounds[-1]:
            while WAITING not in self.unread:
                ready = select.select([self.process.stdout], [], [], PATIENCE)[0]
                block = ready and os.read(self.process.stdout.fileno(), 65536)
                self.assertTrue(block, f"no {text!r} in {rounds + [self.unread]}")
                self.unread += block.decode()
            finished, _, self.unread = self.unread.partition(WAITING)
            rounds.append(finished)
        return rounds[-1]

    def test_changing_rampages_bonus_shows_the_new_damage_and_a_broken_file_is_survived(self):
        game = self.copy_sample_game()
        [rampage] = [path for path in game.glob("items/**/*.lua") if 'item "Rampage"' in path.read_text()]
        source = rampage.read_text()
        self.watch("run", "tests/demo.lua", cwd=game)

        def first_bonus():
            plain, boosted = re.findall(r"hits Thrall#\d+ for ([\d.]+)", self.shows("gains RampageBuff"))[:2]
            return round(float(boosted) / float(plain), 2)
        self.assertEqual(first_bonus(), 1.1)
        self.save_by_renaming(rampage, source.replace("1.10", "1.20"))
        self.assertEqual(first_bonus(), 1.2)
        self.save_by_renaming(rampage, source.replace("duration", "durration"))
        self.assertRegex(self.shows("error"), rampage.name + r":\d+: error: .*did you mean 'duration'")
        self.save_by_renaming(rampage, source.replace("1.10", "1.15"))
        self.assertEqual(first_bonus(), 1.15)

    def save_by_renaming(self, path, text):
        scratch = path.with_name(path.name + ".tmp")
        scratch.write_text(text)
        scratch.replace(path)

    def test_each_command_follows_each_way_of_saving(self):
        perks = self.project / "items/perks.lua"

        def move_aside_and_write(text):
            perks.replace(perks.with_name("perks.lua~"))
            perks.write_text(text)
        for command, healthy in (BUCKETS, "for 165"), (["test"], "3 passed, 0 failed"), (["check"], "no mistakes"):
            with self.subTest(command[0]):
                self.watch(*command)
                self.shows(healthy)
                for save in perks.write_text, lambda text: self.save_by_renaming(perks, text), move_aside_and_write:
                    save(PERKS + "item {{")
                    self.shows("items/perks.lua:9: error:")
                    save(PERKS)
                    self.shows(healthy)
                self.interrupt(self.process)

    def test_a_file_that_a_slow_editor_is_still_writing_is_not_loaded(self):
        perks = self.project / "items/perks.lua"
        self.watch(*BUCKETS)
        self.shows("for 165")
        perks.replace(perks.with_name("perks.lua~"))
        time.sleep(0.1)
        with perks.open("w") as stream:
            for part in "-- The first block.".ljust(4096), "\n" + stronger_banner(2):
                time.sleep(0.1)
                stream.write(part)
                stream.flush()
        self.assertIn("for 220", self.shows("Buckets"))

    def test_nor_is_one_that_comes_with_a_new_folder(self):
        self.watch("check")
        self.shows("no mistakes in 4 files")
        late = True
        while late:
            folder = self.outside / f"new{time.monotonic_ns()}"
            folder.mkdir()
            with (folder / "slow.lua").open("w") as stream:
                began = time.monotonic()
                folder.rename(self.project / "items" / folder.name)
                time.sleep(0.2)
                stream.write("item {{")
            # A file that stays empty for a second is meant to load so, and a busy machine may take that long.
            late = time.monotonic() - began > 0.9
            self.assertIn(f"{folder.name}/slow.lua:1: error", self.shows(folder.name if late else ""))

    def test_it_starts_on_a_broken_project_and_recovers(self):
        self.write("items/perks.lua", "item {{")
        self.watch(*BUCKETS)
        self.shows("[syntax]")
        self.write("items/perks.lua", stronger_banner(2))
        self.shows("for 220")

    def test_new_folders_are_watched_and_those_that_leave_are_noticed(self):
        self.watch("check")
        self.shows("no mistakes in 4 files")
        for folder in "abilities/fire", "items/v1.2":
            self.write(f"{folder}/new.lua", "")
            self.shows("no mistakes in 5 files")
            self.write(f"{folder}/new.lua", "item {{")
            self.shows(f"{folder}/new.lua:1: error:")
            (self.project / folder).rename(self.outside / "gone")
            self.shows("no mistakes in 4 files")
            shutil.rmtree(self.outside / "gone")

    def test_test_follows_scenario_files_as_they_come_and_go(self):
        self.watch("test", "--junit", "out.xml")
        self.shows("3 passed, 0 failed")
        wrong = self.write("tests/more/wrong.lua", FAILING)
        self.shows("3 passed, 1 failed")
        self.assertIn('failures="1"', (self.project / "out.xml").read_text())
        wrong.unlink()
        self.shows("3 passed, 0 failed")

    def test_the_file_being_run_may_vanish_and_return(self):
        self.watch(*BUCKETS)
        self.shows("for 165")
        (self.project / "tests/fights.lua").unlink()
        self.shows("there is no file")
        self.write("tests/fights.lua", ARENA["tests/fights.lua"].replace("damage(100", "damage(200"))
        self.shows("for 315")

    def test_a_lone_file_and_its_helper_are_watched(self):
        helper = self.write("../lone/word.lua", 'return "first"')
        self.write("../lone/main.lua", 'scenario("Lone", function() print((require "word")) end)')
        self.watch("run", "../lone/main.lua")
        self.shows("first")
        helper.write_text('return "second"')
        self.shows("second")

    def test_a_file_outside_the_named_project_is_watched_with_it(self):
        visitor = self.write("../away/visit.lua", ARENA["tests/fights.lua"])
        self.watch("run", str(visitor), "--filter", "Buckets", "--project", ".")
        self.shows("for 165")
        self.write("items/perks.lua", stronger_banner(2))
        self.shows("for 220")
        visitor.write_text(FAILING)
        self.shows("no scenario")

    def test_a_script_that_is_a_link_is_watched_where_it_really_is(self):
        real = self.write("../library/perks.lua", PERKS)
        (self.project / "items/perks.lua").unlink()
        os.symlink(real, self.project / "items/perks.lua")
        self.watch(*BUCKETS)
        self.shows("for 165")
        self.save_by_renaming(real, stronger_banner(2))
        self.shows("for 220")

    def test_json_stays_json_from_round_to_round(self):
        self.watch(*BUCKETS, "--json")
        self.shows('"amount":165')
        self.write("items/perks.lua", stronger_banner(2))
        lines = self.shows('"amount":220').splitlines()
        self.assertEqual(json.loads(lines[0])["type"], "scenario")


if __name__ == "__main__":
    unittest.main()
