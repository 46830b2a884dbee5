"""Help, version, exit statuses and colour."""
import contextlib
import os
import pty
import re
import shlex
import unittest

from harness import CHECKOUT, FAILING, CommandTest

ESCAPE = re.compile(r"\x1b\[[0-9;]*m")


class Usage(CommandTest):
    def test_help_goes_to_standard_output_from_anywhere(self):
        text = self.onhit("--help").stdout
        for word in "onhit run", "onhit test", "onhit check", "Examples:", "NO_COLOR", "Exit status":
            self.assertIn(word, text)
        for arguments in ["-h"], ["run", "--help"], ["test", "missing.lua", "--help"]:
            self.assertEqual(self.onhit(*arguments, cwd=self.outside).stdout, text)

    def test_the_manual_describes_every_option_in_the_help(self):
        manual = "".join(page.read_text() for page in (CHECKOUT / "docs").glob("*.md"))
        options = set(re.findall(r"--[a-z-]+", self.onhit("--help").stdout))
        self.assertIn("--watch", options)
        self.assertEqual({option for option in options if option not in manual}, set())

    def test_the_helps_examples_of_run_and_test_work_on_the_sample_game(self):
        lines = self.onhit("--help").stdout.partition("Examples:")[2].splitlines()
        examples = [shlex.split(line)[1:] for line in lines if re.match(r"\s+onhit (run|test) (?!.*--watch)", line)]
        self.assertGreater(len(examples), 1)
        game = self.copy_sample_game()
        for example in examples:
            self.onhit(*example, cwd=game)

    def test_version_is_the_projects(self):
        version = re.search(r"\bversion: '(.*?)'", (CHECKOUT / "meson.build").read_text())[1]
        self.assertEqual(self.onhit("--version").stdout, f"onhit {version}\n")

    def test_no_command_shows_the_help_as_wrong_usage(self):
        result = self.onhit(status=2)
        self.assertEqual((result.stdout, result.stderr), ("", self.onhit("--help").stdout))

    def test_wrong_usage_exits_with_2_and_names_the_cause(self):
        for line, cause in [
            ("fight", "no command 'fight'"),
            ("test --loud", "--loud"),
            ("run", "one scenario file"),
            ("run tests/fights.lua tests/fights.lua", "one scenario file"),
            ("run missing.lua", "no file 'missing.lua'"),
            ("run tests", "'tests' is a folder"),
            ("run missing.lua --watch", "no file 'missing.lua'"),
            ("test tests missing", "no file or folder 'missing'"),
            ("check missing", "no file or folder 'missing'"),
            ("test --seed", "--seed"),
            ("test --seed=", "--seed takes"),
            ("test --seed -1", "'-1'"),
            ("test --seed 1.5", "'1.5'"),
            ("test --seed 18446744073709551616", "'18446744073709551616'"),
            ("run --encounter Any --seconds nan", "'nan'"),
            ("test --explain", "test does not take --explain"),
            ("check --seed 2", "check does not take --seed"),
            ("run tests/fights.lua --junit out.xml", "run does not take --junit"),
            ("test --project missing", "no folder 'missing'"),
        ]:
            with self.subTest(line):
                result = self.onhit(*line.split(), status=2)
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_options_may_come_first_and_two_dashes_end_them(self):
        self.write("-odd.lua", 'scenario("Odd", function() end)')
        self.assertEqual(self.onhit("--seed=3", "run", "--", "-odd.lua").stdout, "Odd\n")

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "w") as full:
            self.assertIn("could not be written", self.onhit("run", "tests/fights.lua", stdout=full, status=1).stderr)


class Readme(CommandTest):
    def test_it_shows_rampages_real_source_and_log(self):
        blocks = dict(re.findall(r"```(lua|text)[^\n]*\n(.*?)```", (CHECKOUT / "README.md").read_text(), re.DOTALL))
        self.assertEqual(blocks["lua"], (CHECKOUT / "items/rampage.lua").read_text())
        self.assertIn(blocks["text"], self.onhit("run", "tests/demo.lua", cwd=CHECKOUT).stdout)


class Colour(CommandTest):
    COMMANDS = [(["run", "tests/fights.lua", "--filter", "Buckets"], 0), (["check"], 0), (["test"], 1)]

    def setUp(self):
        super().setUp()
        self.write("tests/wrong.lua", FAILING)

    def on_terminal(self, arguments, status, stream="stdout", **variables):
        """The output is short enough to wait in the terminal's buffer."""
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        screen, terminal = pty.openpty()
        result = self.onhit(*arguments, status=status, env={**environment, "TERM": "xterm", **variables},
                            **{stream: terminal})
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
            while block := os.read(screen, 4096):
                shown += block
        os.close(screen)
        setattr(result, stream, shown.decode().replace("\r\n", "\n"))
        return result

    def test_a_terminal_gets_the_same_text_in_colour(self):
        for arguments, status in self.COMMANDS:
            with self.subTest(arguments[0]):
                coloured = self.on_terminal(arguments, status).stdout
                self.assertRegex(coloured, ESCAPE)
                self.assertEqual(ESCAPE.findall(coloured)[-1], "\x1b[0m")
                self.assertEqual(ESCAPE.sub("", coloured), self.onhit(*arguments, status=status).stdout)

    def test_no_color_and_a_dumb_terminal_turn_colour_off(self):
        for arguments, status in self.COMMANDS:
            plain = self.onhit(*arguments, status=status).stdout
            self.assertEqual(self.on_terminal(arguments, status, NO_COLOR="1").stdout, plain)
            self.assertEqual(self.on_terminal(arguments, status, TERM="dumb").stdout, plain)

    def test_an_empty_no_color_counts_as_unset(self):
        self.assertRegex(self.on_terminal(["check"], 0, NO_COLOR="").stdout, ESCAPE)

    def test_each_stream_decides_for_itself(self):
        result = self.on_terminal(["run", "tests/wrong.lua"], 1, stream="stderr")
        self.assertRegex(result.stderr, ESCAPE)
        self.assertNotRegex(result.stdout, ESCAPE)

    def test_json_and_junit_have_no_colour_on_a_terminal(self):
        self.assertNotRegex(self.on_terminal(["run", "tests/wrong.lua", "--json"], 1).stdout, ESCAPE)
        self.on_terminal(["test", "--junit", "out.xml"], 1)
        self.assertNotIn("[31m", (self.project / "out.xml").read_text())


if __name__ == "__main__":
    unittest.main()
