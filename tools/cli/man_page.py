"""Prints the man page, which is made from the command's own help so that the two always agree.

Usage: man_page.py ONHIT
"""
import re
import subprocess
import sys

ENDING = r""".SH FILES
.TP
.B onhit.lua
Marks a folder as a project, and holds its settings.
.TP
.BR scripts/ ", " abilities/ ", " items/
Every .lua file under these is loaded.
.TP
.B tests/
The project's scenario files.
.SH SEE ALSO
The manual, in
.IR share/doc/onhit/ ;
start with
.IR tutorial.md .
The library's interface is in
.IR onhit.h ."""


def output_of(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def roff(text: str) -> str:
    return r"\&" + text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")


def entry(line: str) -> str:
    """An indented line is a term and its meaning, or a term alone."""
    parts = re.fullmatch(r"(.*\S) {2,}(\S.*)", line) or re.fullmatch(r"(--\S+ [A-Z]+) (.*)", line)
    return f".TP\n\\fB{roff(parts[1])}\\fR\n{roff(parts[2])}" if parts else f".PP\n\\fB{roff(line)}\\fR"


def body(text: str) -> str:
    lines = []
    notes = [".SS Notes"]
    for line in filter(None, text.splitlines()):
        if line.startswith(" "):
            lines.append(entry(line.strip()))
        elif line.endswith(":"):
            lines.append(".SS " + roff(line[:-1]))
        else:
            notes.append(".PP\n" + roff(line))
    return "\n".join(lines + notes)


summary, general = output_of("--help").split("\n", 1)
print(f'.TH ONHIT 1 "" "{output_of("--version").strip()}" "User Commands"')
print(".SH NAME\nonhit \\- " + summary.removeprefix("onhit: ").removesuffix("."))
print(".SH SYNOPSIS\n.B onhit\n.I COMMAND\n.RI [ ARGUMENT \"...] [\" OPTION ...]")
print(".SH DESCRIPTION\n" + body(general))
for command in re.findall(r"see onhit (\w+) --help", general):
    print(f".SH ONHIT {command.upper()}\n" + body(output_of(command, "--help")))
print(ENDING)
