"""Installs a finished build, and uses what was installed as a game would. Usage: test_library.py BUILD"""
import os
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

from harness import LIBRARIES, PATIENCE, REPOSITORY, ScratchTest, run

BUILD = Path(sys.argv.pop(1)).resolve()
EXAMPLES = REPOSITORY / "tools/examples"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wundef", "-Werror"]
CALL = re.compile(r"^(/\*(?:(?!\*/).)*\*/\n)?OH_API ([^;(]*?)(\w+)\(([^;]*)\);", re.M | re.S)

LUAJIT_GAME = r"""
ffi.cdef [[
  typedef struct { const char *folder; void *rest[32]; } rules_def;
  typedef struct { int32_t severity, line; const char *file, *code, *message, *text; } diagnostic;
  int oh_rules_load(const rules_def *def, void **rules, void **report);
  const diagnostic *oh_report_at(void *report, uint32_t index);
  int oh_scenario_run(void *rules, uint32_t index, void *def, void **report);
]]
local rules, report = ffi.new "void *[1]", ffi.new "void *[1]"
if onhit.oh_rules_load(ffi.new("rules_def", { "." }), rules, report) ~= 0 then
  print(ffi.string(onhit.oh_report_at(report[0], 0).text))
  os.exit(3)
end
print("scenario", onhit.oh_scenario_run(rules[0], 0, nil, nil), jit.version)
"""


def symbols(*arguments):
    return {line.split()[2] for line in run("nm", "--defined-only", *arguments).splitlines() if len(line.split()) == 3}


class InstalledLibrary(ScratchTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.root = cls.scratch / "root"
        run("meson", "install", "-C", BUILD, "--destdir", cls.root)
        cls.libdir = cls.installed("libonhit.so").parent
        cls.include = cls.installed("onhit.h").parent
        cls.env = {"PKG_CONFIG_PATH": str(cls.installed("onhit.pc").parent), "PKG_CONFIG_SYSROOT_DIR": str(cls.root),
                   "LD_LIBRARY_PATH": str(cls.libdir)}

    @classmethod
    def installed(cls, name):
        (path,) = cls.root.rglob(name)
        return path

    def setUp(self):
        self.game = self.scratch / self._testMethodName
        run(self.installed("bin/onhit"), "new", self.game)

    def flags(self, *arguments):
        return shlex.split(run("pkg-config", *arguments, env=self.env))

    def static_flags(self, library):
        ours = {f"-l{name}": f"-l:lib{name}.a" for name in LIBRARIES}
        return [ours.get(flag, flag) for flag in self.flags("--static", "--cflags", "--libs", library)]

    def headers(self):
        return sorted(self.include.rglob("*.h"))

    def calls(self):
        found = [match for header in self.headers() for match in CALL.finditer(header.read_text())]
        self.assertEqual(len(found), sum(len(re.findall("^OH_API", h.read_text(), re.M)) for h in self.headers()))
        return found

    def test_the_shared_libraries_export_the_headers_calls_and_nothing_else(self):
        exported = set().union(*(symbols("--dynamic", self.libdir / f"lib{name}.so") for name in LIBRARIES))
        self.assertEqual(exported, {call[3] for call in self.calls()})
        self.assertEqual([name for name in exported if not name.startswith("oh_")], [])

    def test_the_static_libraries_take_none_of_a_games_names(self):
        for name in LIBRARIES:
            taken = symbols("--extern-only", self.libdir / f"lib{name}.a")
            self.assertGreater(len(taken), 5)
            self.assertEqual([s for s in taken if not s.startswith("oh_")], [])

    def test_each_header_compiles_alone_as_c11_and_cpp17(self):
        for compiler, language, standard in [("gcc", "c", "c11"), ("clang", "c", "c11"),
                                             ("g++", "c++", "c++17"), ("clang++", "c++", "c++17")]:
            for header in self.headers():
                run(compiler, f"-std={standard}", *STRICT, "-Wconversion", "-fsyntax-only", f"-I{self.include}",
                    "-x", language, "-", input=f'#include "{header}"\n')

    def test_every_call_links_from_cpp_both_shared_and_static(self):
        source = self.game / "all.cpp"
        source.write_text("".join(f"#include <{header}>\n" for header in LIBRARIES.values())
                          + "".join(f"auto *use_{call[3]} = {call[3]};\n" for call in self.calls())
                          + "#include <cstdio>\nint main() { std::puts(oh_version()); }\n")
        last = list(LIBRARIES)[-1]  # It requires the others.
        for compiler, flags in ("g++", self.flags("--cflags", "--libs", last)), ("clang++", self.static_flags(last)):
            run(compiler, "-std=c++17", source, *flags, "-o", self.game / "all")
            self.assertEqual(run(self.game / "all", env=self.env).split(), self.flags("--modversion", last))

    def test_each_call_states_its_errors_and_who_owns_what_it_gives(self):
        faults = []
        for call in self.calls():
            comment, result, name, parameters = (part or "" for part in call.groups())
            gives_pointer = "*" in result or "**" in parameters.replace("oh_report **", "")
            if not comment:
                faults.append(f"{name} has no comment of its own")
            elif result.strip() == "oh_status" and "Errors:" not in comment:
                faults.append(f"{name} does not list its errors")
            elif gives_pointer and not re.search(r"caller|owns|[Ss]tatic|'s\b|valid", comment):
                faults.append(f"{name} does not say who owns what it gives")
        self.assertEqual(faults, [])

    def test_structs_and_calls_use_only_types_that_bind_plainly(self):
        code = re.sub(r"/\*.*?\*/|^#.*?$", "", "".join(h.read_text() for h in self.headers()), flags=re.S | re.M)
        self.assertEqual(re.findall(r"\b(?:bool|int|long|short|unsigned|float|union)\b|:\s*\d+\s*;|\.\.\.", code), [])
        enums = set(re.findall(r"typedef enum (\w+)", code))
        members = " ".join(re.findall(r"typedef struct \w+ \{(.*?)\}", code, re.S))
        self.assertIn("oh_status", enums)
        self.assertEqual(enums & set(re.findall(r"\w+", re.sub(r"\w+ \(\*.*?;", "", members, flags=re.S))), set())

    def test_the_man_page_is_sound_and_has_every_option(self):
        page = self.installed("man1/onhit.1")
        self.assertEqual(run("groff", "-man", "-ww", "-z", page), "")
        text = run("groff", "-man", "-Tascii", "-P-cbou", "-rLL=400n", page)
        for arguments in ["--help"], ["sim", "--help"]:
            for word in re.findall(r"--[a-z-]+|onhit [a-z-]+", run(self.installed("bin/onhit"), *arguments)):
                self.assertIn(word, text)
        self.assertTrue(self.installed("doc/onhit/tutorial.md").is_file())

    def build_game_loop(self, compiler, flags):
        program = self.scratch / f"game_loop_{compiler}"
        run(compiler, "-std=c11", *STRICT, EXAMPLES / "game_loop.c", *flags, "-lm", "-o", program)
        return program

    def test_the_c_example_survives_a_broken_save_and_takes_up_the_next(self):
        program = self.build_game_loop("gcc", self.flags("--cflags", "--libs", "onhit"))
        slash = self.game / "abilities/slash.lua"
        original = slash.read_text()
        with subprocess.Popen(["timeout", str(PATIENCE), program, self.game, "--step"], stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE, encoding="utf-8", env={**os.environ, **self.env}) as game:
            def second():
                return "".join(iter(lambda: re.sub(r"^-- \d+ s\n", "", game.stdout.readline()), ""))

            def next_second(text):
                slash.write_text(text)
                print(file=game.stdin, flush=True)
                return second()

            self.assertRegex(second(), "Hero hits Goblin for (22|44)\n")  # They start 6 m apart, and it reaches 2.
            broken = next_second(original.replace("cooldown = 1", "coldown = 1"))
            self.assertIn("abilities/slash.lua:3: error:", broken)
            self.assertRegex(broken, "Hero hits Goblin for (22|44)\n")
            mended = next_second(original.replace("self.owner.Damage", "7"))
            self.assertIn('ability "Slash" changed', mended)
            self.assertRegex(mended, "Hero hits Goblin for (7|14)\n")
            game.stdin.close()
            self.assertRegex(game.stdout.read(), "Skirmish: (won|lost)\n")
        self.assertEqual(game.returncode, 0)

    def test_the_static_library_suits_another_compiler(self):
        self.assertNotIn(".gnu.lto", run("readelf", "--sections", "--wide", self.libdir / "libonhit.a"))
        program = self.build_game_loop("clang", self.static_flags("onhit"))
        self.assertNotIn("libonhit", run("readelf", "--dynamic", program))
        self.assertIn("Goblin dies\nSkirmish: won\n", run(program, self.game, "--step", input=""))

    def test_the_static_libraries_can_go_into_a_games_plugin(self):
        run("gcc", "-shared", "-Wl,--no-undefined", "-Wl,--undefined=oh_server_create",
            *self.static_flags("onhit-net"), "-o", self.game / "plugin.so")
        self.assertLessEqual({"oh_server_create", "oh_world_advance"}, symbols("--dynamic", self.game / "plugin.so"))

    def test_the_csharp_example_fights_from_files_in_memory(self):
        program = self.scratch / "Combat.exe"
        run("mcs", "-unsafe", "-warnaserror", f"-out:{program}", *EXAMPLES.glob("*.cs"))
        (self.game / "items/épée.lua").write_text('item "Cry" { everyone = true, OnKill = function() print "Olé" end }')
        env = {**self.env, "LC_ALL": "C.UTF-8"}
        output = run("mono", program, self.game, env=env)
        for part in ["Hero hits Goblin for 22\n", "Goblin hits Hero for 7.2\n", "Not yet: cooldown\n", "Goblin dies\n",
                     "items/épée.lua:1: note: Olé"]:
            self.assertIn(part, output)
        (self.game / "items/épée.lua").write_text("item {")
        self.assertIn("items/épée.lua:1: error:", run("mono", program, self.game, env=env, status=1))

    def test_the_csharp_structs_are_laid_out_as_the_headers(self):
        program = self.scratch / "Layouts.exe"
        run("mcs", "-unsafe", f"-out:{program}", EXAMPLES / "Onhit.cs", Path(__file__).with_name("Layouts.cs"))
        assertions = run("mono", program)
        self.assertIn("offsetof(oh_rules_def, allocator)", assertions)
        run("cc", "-fsyntax-only", f"-I{self.include}", "-xc", "-", input=assertions)

    def in_luajit(self, loading, **options):
        (self.game / "scripts/check.lua").write_text('scenario("Ten", function() expect(7 // 2, 3) end)')
        return run("luajit", "-", input=loading + LUAJIT_GAME, cwd=self.game, env=self.env, **options)

    def test_a_plain_load_into_luajit_is_refused_with_the_remedy(self):
        output = self.in_luajit('local ffi = require "ffi"\nlocal onhit = ffi.load "onhit"\n', status=3)
        self.assertRegex(output, r"needs Lua 5\.4.*LuaJIT.*RTLD_DEEPBIND.*\[wrong-lua\]")

    def test_the_manuals_way_to_load_into_luajit_works(self):
        (loading,) = re.findall(r"```luajit\n(.*?)```", (REPOSITORY / "docs/embedding.md").read_text(), re.S)
        self.assertRegex(self.in_luajit(loading), "^scenario\t0\tLuaJIT")


unittest.main()
