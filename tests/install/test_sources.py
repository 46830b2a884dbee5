"""Builds the sources in each of the ways that people get them, without optimisation."""
import json
import re
import shutil
import subprocess
import unittest
import urllib.parse
import urllib.request

from harness import LIBRARIES, PATIENCE, REPOSITORY, ScratchTest, run

QUICK = ["-Dbuildtype=plain", "-Db_lto=false", "-Dtests=disabled"]

PARENT_BUILD = """\
project('game', 'c', default_options: ['buildtype=plain'])
executable('game', 'game.c', dependencies: [%s], install: true)
"""
PARENT_SOURCE = """\
#ifdef _XOPEN_SOURCE
#error The subproject's flags reached the game.
#endif
#include <onhit_net.h>
int main(void)
{
    oh_rules *rules;
    oh_source source = {"a.lua", "unit 'Ogre' {}", 14};
    oh_rules_load(&(oh_rules_def){.sources = &source, .source_count = 1}, &rules, NULL);
    return oh_find_unit_kind(rules, "Ogre").id && oh_default_server_def().tick ? 0 : 1;
}
"""


class Sources(ScratchTest):
    @classmethod
    def setUpClass(cls):
        """Commits the work tree to a repository of its own, so that what is not yet committed is tested too."""
        super().setUpClass()
        cls.origin = cls.scratch / "origin.git"
        run("git", "init", "--quiet", "--bare", cls.origin)
        git = ["git", f"--git-dir={cls.origin}", f"--work-tree={REPOSITORY}", "-c", "user.name=onhit",
               "-c", "user.email=onhit@example.invalid", "-c", "commit.gpgsign=false"]
        run(*git, "add", "--all", cwd=REPOSITORY)
        run(*git, "commit", "--quiet", "--no-verify", "--message=All", cwd=REPOSITORY)
        source = cls.clone("packaging")
        run("meson", "setup", "build", *QUICK, cwd=source)
        run("meson", "dist", "-C", "build", "--no-tests", "--formats=gztar", cwd=source)
        (cls.package,) = source.glob("build/meson-dist/onhit-*.tar.gz")

    @classmethod
    def clone(cls, name):
        run("git", "clone", "--quiet", cls.origin.as_uri(), cls.scratch / name)
        return cls.scratch / name

    def unpack(self, folder):
        folder.mkdir(parents=True)
        run("tar", "--extract", "--strip-components=1", "--file", self.package, "--directory", folder)
        return folder

    def check_installs_and_works_alone(self, source):
        prefix = source.with_name(source.name + "-prefix")
        run("meson", "setup", "build", f"--prefix={prefix}", "--libdir=lib", *QUICK, cwd=source)
        run("meson", "install", "-C", "build", cwd=source)
        shutil.rmtree(source)
        for name, header in LIBRARIES.items():
            for path in f"lib/lib{name}.so", f"lib/lib{name}.a", f"lib/pkgconfig/{name}.pc", f"include/{header}":
                self.assertTrue((prefix / path).is_file(), path)
        self.assertTrue((prefix / "share/man/man1/onhit.1").is_file())
        onhit = prefix / "bin/onhit"
        for place in REPOSITORY, source:
            self.assertNotIn(f"{place}/".encode(), onhit.read_bytes())
        game = source.with_name(source.name + "-game")
        run(onhit, "new", game, cwd=self.scratch)
        self.assertRegex(run(onhit, "test", cwd=game), r"\b[1-9]\d* passed, 0 failed")
        self.check_workbench(onhit, game)

    def check_workbench(self, onhit, game):
        with subprocess.Popen([onhit, "play", "--no-open"], cwd=game, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True) as server:
            try:
                found = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+/\S*", line) for line in server.stdout)))
                opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                for name, address in ("index.html", found[0]), ("main.js", urllib.parse.urljoin(found[0], "main.js")):
                    with opener.open(address, timeout=PATIENCE) as page:
                        self.assertEqual(page.read(), (REPOSITORY / "tools/workbench/page" / name).read_bytes())
            finally:
                server.terminate()

    def test_a_clone_installs_and_works_alone(self):
        self.check_installs_and_works_alone(self.clone("clone"))

    def test_a_source_package_installs_and_works_alone(self):
        self.check_installs_and_works_alone(self.unpack(self.scratch / "package"))

    def configure_parent(self, name, libraries, packages):
        """A game with onhit as its subproject, on a machine where pkg-config has only these packages."""
        parent = self.scratch / name
        self.unpack(parent / "subprojects/onhit")
        (parent / "meson.build").write_text(
            PARENT_BUILD % ", ".join(f"dependency('{library}', fallback: 'onhit')" for library in libraries))
        (parent / "game.c").write_text(PARENT_SOURCE)
        for package in packages:
            shutil.copy(f"{run('pkg-config', '--variable=pcfiledir', package).strip()}/{package}.pc", parent)
        log = run("meson", "setup", "build", cwd=parent, env={"PKG_CONFIG_LIBDIR": str(parent), "PKG_CONFIG_PATH": ""})
        self.assertNotRegex(log, "(?i)jansson|libuv|civetweb|dependency check|python|WARNING")
        return parent

    def test_a_parent_project_without_multiplayer_needs_none_of_its_packages(self):
        self.configure_parent("offline", ["onhit"], ["lua5.4", "libxxhash"])

    def test_a_parent_project_gets_the_libraries_alone_and_keeps_its_options(self):
        parent = self.configure_parent("online", LIBRARIES, ["lua5.4", "libxxhash", "libenet", "liblz4"])
        run("meson", "install", "-C", "build", "--destdir", parent / "root", cwd=parent)
        installed = [path for path in (parent / "root").rglob("*") if not path.is_dir()]
        self.assertEqual([path.name for path in installed], ["game"])
        run(installed[0])

        options = {option["name"]: option["value"]
                   for option in json.loads(run("meson", "introspect", "--buildoptions", parent / "build"))}
        own = {"buildtype": "plain", "b_lto": False, "c_std": "none", "warning_level": "1", "default_library": "shared"}
        self.assertEqual({name: options[name] for name in own}, own)


unittest.main()
