"""Reads the commands and flags that `--help` lists."""

import re
import subprocess
from functools import cache

from tests.support.target import BUILD


@cache
def help_of(command_line):
    """`command_line` is such as `sakia put` or `target-s3`."""
    program, *arguments = command_line.split()
    command = [BUILD / "bin" / program, *arguments, "--help"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def commands():
    listing = help_of("sakia").partition("SUBCOMMANDS:")[2].partition("Examples:")[0]
    return re.findall(r"^  (\w+)", listing, re.MULTILINE)


def command_lines():
    return ["sakia", "target-s3", *(f"sakia {name}" for name in commands())]


def flags(command_line):
    """Those that start a line of the listing; a description may mention others."""
    listing = help_of(command_line).partition("Examples:")[0]
    starts = re.findall(r"^ {2,12}(--[\w-]+(?:, +--[\w-]+)?)", listing, re.MULTILINE)
    return {flag for start in starts for flag in re.findall(r"--[\w-]+", start)}
