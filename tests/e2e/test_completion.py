"""`sakia completion` in real shells, and the examples that end each `--help`."""

import os
import pty
import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.support.help import command_lines, commands, flags, help_of
from tests.support.target import BAD_USAGE, BUILD, WAIT_TIMEOUT_SECONDS

SHELLS = ["bash", "zsh", "fish"]
FILES = ["pipeline.yaml", "two words.json"]

# What is typed before the Tab key, and the line that results.
CASES = {
    "sakia pu": "sakia put",
    "sakia --vers": "sakia --version",
    "sakia --log-format json ru": "sakia --log-format json run",
    "sakia insp": "sakia insp",  # hidden
    "sakia run --transform-c": "sakia run --transform-c",
    "sakia run pipe": "sakia run pipeline.yaml",
    "sakia run pipeline.yaml --sha": "sakia run pipeline.yaml --shard",
    "sakia run --smoke pipe": "sakia run --smoke pipeline.yaml",
    "sakia run --shard pipe": "sakia run --shard pipe",
    "sakia run --sources pipe": "sakia run --sources pipeline.yaml",
    "sakia run --no-overw": "sakia run --no-overw",  # another command's
    "sakia put status --no-overw": "sakia put status --no-overwrite",
    "sakia put status --al": "sakia put status --al",
    "sakia put --checksum m": "sakia put --checksum md5",
    "sakia put --checksum=c": "sakia put --checksum=crc32c",
    "sakia put --metadata a=b --metad": "sakia put --metadata a=b --metadata",
    "sakia put s3://lake/ -- cat pipe": "sakia put s3://lake/ -- cat pipeline.yaml",
    "sakia target --config two": "sakia target --config two words.json",
    "sakia target --input=pipe": "sakia target --input=pipeline.yaml",
    "sakia completion z": "sakia completion zsh",
    "target-s3 --about --format ma": "target-s3 --about --format markdown",
}


def script_for(shell):
    command = [BUILD / "bin" / "sakia", "completion", shell]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def press_tab(shell, setup, lines, folder):
    """Types each line, Tab and Enter at a terminal. The programs only note how they were called."""
    keys = [
        setup,
        *(f'{name}() {{ echo {name} "$@" >> ~/called; }}' for name in ("sakia", "target-s3")),
        *(f"{line}\t" for line in lines),
        "exit",
    ]
    command = {"bash": ["--norc", "--noprofile", "-i"], "zsh": ["-f", "-i"]}[shell]
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(
        ["timeout", "--foreground", "-sKILL", str(WAIT_TIMEOUT_SECONDS), shell, *command],
        cwd=folder,
        env={"PATH": os.environ["PATH"], "HOME": str(folder), "TERM": "xterm", "PS1": "ready> "},
        preexec_fn=lambda: os.login_tty(terminal),
    ):
        os.close(terminal)
        with suppress(OSError):  # the shell has gone
            for line in keys:
                # The line editor asks for bracketed paste when it is ready for a line.
                while b"\x1b[?2004h" not in os.read(keyboard, 1 << 16):
                    pass
                os.write(keyboard, f"{line}\n".encode())
            while os.read(keyboard, 1 << 16):
                pass
    os.close(keyboard)
    return [line.rstrip("=") for line in (folder / "called").read_text().splitlines()]


def ask_fish(lines, folder):
    """Fish lists what it would offer, with no terminal."""
    asks = "".join(f"complete -C '{line}'; echo END;" for line in lines)
    done = subprocess.run(
        [shutil.which("fish"), "--no-config", "-c", f"source script; {asks}"],
        cwd=folder,
        env={"HOME": str(folder)},
        capture_output=True,
        text=True,
    )
    assert done.stderr == ""
    completed = []
    for line, listing in zip(lines, done.stdout.split("END\n"), strict=False):
        start, _, typed = line.rpartition(" ")
        offers = [offer.split("\t")[0] for offer in listing.splitlines()]
        offers = [offer for offer in offers if offer.startswith(typed)]
        completed.append(f"{start} {offers[0]}" if len(offers) == 1 else line)
    return completed


def complete(shell, lines, folder):
    (folder / "script").write_text(script_for(shell))
    for name in FILES:
        (folder / name).touch()
    if shell == "fish":
        return ask_fish(lines, folder)
    setup = "autoload compinit; compinit -u -D; " * (shell == "zsh") + "source ./script"
    return press_tab(shell, setup, lines, folder)


@pytest.mark.parametrize("shell", SHELLS)
def test_commands_flags_choices_and_files_are_completed(shell, tmp_path):
    assert dict(zip(CASES, complete(shell, list(CASES), tmp_path), strict=True)) == CASES


@pytest.mark.parametrize("shell", SHELLS)
def test_all_that_help_lists_is_completed(shell, tmp_path):
    lines = [f"sakia {name}" for name in commands()]
    lines += [f"{start} {flag}" for start in command_lines() for flag in flags(start)]
    assert {"sakia put --no-path-style", "sakia reset --yes", "target-s3 --input"} < set(lines)
    # One Tab can finish only what no other word shares.
    lines = [line for line in lines if sum(other.startswith(line[:-1]) for other in lines) == 1] + [
        f"sakia {name}" for name in commands()
    ]
    assert complete(shell, [line[:-1] for line in lines], tmp_path) == lines


def test_zsh_loads_the_script_from_its_function_path(tmp_path):
    (tmp_path / "_sakia").write_text(script_for("zsh"))
    setup = "fpath=(~ $fpath); autoload compinit; compinit -u -D"
    completed = press_tab("zsh", setup, ["target-s3 --abo", "sakia pu"], tmp_path)
    assert completed == ["target-s3 --about", "sakia put"]


def test_unknown_shell_is_refused_with_the_known_ones():
    command = [BUILD / "bin" / "sakia", "completion", "csh"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (BAD_USAGE, "")
    assert all(shell in done.stderr for shell in SHELLS)


def test_each_help_ends_with_examples_of_its_own_command():
    for command_line in command_lines():
        examples = help_of(command_line).partition("\nExamples:\n")[2].rstrip().splitlines()
        assert examples, command_line
        assert all(line.startswith("  ") and command_line in line for line in examples), examples
