"""Plays each runaway script, and fails unless it is refused with the name of its limit.

Usage: play.py COMMAND [--measure [PART_OF_NAME]]

As a test it sets small limits in onhit.lua. With --measure it leaves the defaults, caps the address space at 1 GiB,
prints the processor time and memory of each, and fails for one that takes over two seconds. A scenario, which goes on
after a refusal until its own budget is spent, may take five.
"""
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts import WORLD, Runaway, everything

SMALL_LIMITS = """project "Small" { limits = {
  messages = 2000, work = 1e6, rule_instructions = 1e5, load_instructions = 4e5, scenario_instructions = 2e6,
  rule_bytes = 1e6, load_bytes = 8e6, scenario_bytes = 8e6, world_bytes = 8e6, units = 30000, instances = 30000,
} }"""


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def play(command: str, runaway: Runaway, measure: bool) -> tuple[int, str, resource.struct_rusage]:
    """The command's exit status, its errors and what it used."""
    files = {"onhit.lua": "" if measure else SMALL_LIMITS, "scripts/world.lua": WORLD,
             "scripts/runaway.lua": runaway.rules, "play.lua": f'scenario("Play", function() {runaway.scenario} end)'}
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text, encoding="latin-1")
        arguments = ["run", "--encounter", "Fight"] if runaway.encounter else ["test", "play.lua"]
        child = subprocess.Popen([command, *arguments], cwd=folder, preexec_fn=cap if measure else None,
                                 stdout=subprocess.DEVNULL if runaway.encounter else output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return child.returncode, output.read(1 << 20).decode(errors="replace"), usage


def main(command: str, option: str = "", part: str = "") -> bool:
    measure = option == "--measure"
    chosen = [runaway for runaway in everything() if part in runaway.name]
    failures = 0
    for runaway in chosen:
        status, errors, usage = play(os.path.abspath(command), runaway, measure)
        seconds = usage.ru_utime + usage.ru_stime
        named = re.search(runaway.says, errors)
        if measure:
            print(f"{seconds:5.2f} s {usage.ru_maxrss >> 10:4} MiB  {runaway.name}: {named and named[0]}", flush=True)
        if status != 1 or not named or (measure and seconds > runaway.seconds):
            failures += 1
            print(f"FAILED {runaway.name}, with status {status}: {errors[:300]!r}", flush=True)
    print(f"{len(chosen) - failures} of {len(chosen)} were refused")
    return bool(chosen) and not failures


sys.exit(not main(*sys.argv[1:]))
