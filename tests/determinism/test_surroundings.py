"""Neither the C library's mathematics nor the host's locale reaches a result.

Usage: test_surroundings.py LIBRARY IN_LOCALE
"""
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LIBRARY, IN_LOCALE = sys.argv.pop(1), sys.argv.pop(1)
PROJECT = Path(__file__).resolve().parent / "project"

# IEEE 754 fixes each of these to the bit.
EXACT = set("ceil copysign fabs floor fmod frexp ldexp llround lround modf round sqrt trunc".split())
OF_THE_LOCALE = r"strn?casecmp|strcoll|strxfrm|to(upper|lower)|is(al|digit|space|upper|lower|punct).*|__ctype_.*"


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, encoding="utf-8", **options).stdout


def symbols(*arguments):
    return set(re.findall(r" [A-Za-z] (\w+)", output("nm", "--dynamic", *arguments)))


class Symbols(unittest.TestCase):
    def setUp(self):
        self.needed = symbols("--undefined-only", LIBRARY)
        self.assertIn("lua_pcallk", self.needed)

    def test_the_engine_calls_no_inexact_function(self):
        libm = symbols("--defined-only", re.search(r"=> (\S*/libm\.so\S*)", output("ldd", LIBRARY))[1])
        self.assertIn("pow", libm)
        self.assertEqual(self.needed & libm - EXACT, set())

    def test_the_engine_asks_the_locale_nothing_about_letters(self):
        self.assertEqual([name for name in self.needed if re.fullmatch(OF_THE_LOCALE, name)], [])


class Locale(unittest.TestCase):
    def test_scenarios_pass_for_a_turkish_host_whose_own_locale_is_kept(self):
        """It has decimal commas, its own order and cases of letters, and letters beyond ASCII in single bytes."""
        with tempfile.TemporaryDirectory() as folder:
            output("localedef", "--inputfile=tr_TR", "--charmap=ISO-8859-9", f"{folder}/tr_TR")
            plain, turkish = (
                output(IN_LOCALE, name, PROJECT, PROJECT / "pinned.lua", env={**os.environ, "LOCPATH": folder})
                for name in ("C", "tr_TR"))
        self.assertRegex(plain, r"\A(.*: ok\n)+the host writes 1\.5\n\Z")
        self.assertEqual(turkish, plain.replace("writes 1.5", "writes 1,5"))


unittest.main()
