"""Fuzzes each parser that has seeds. What libFuzzer learns and finds stays in build/asan/fuzz."""

import argparse
import subprocess
import sys
from pathlib import Path

from tests.support.build import BUILD, take_sanitizer_reports
from tests.support.target import clean_environment

SEEDS = Path(__file__).with_name("seeds")


def fuzz(parser, seconds):
    """Whether it found nothing."""
    folder = BUILD / "fuzz" / parser
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    flags = [f"-max_total_time={seconds}", "-max_len=2048", "-timeout=20", "-verbosity=0"]
    done = subprocess.run(
        [BUILD / "bin" / "fuzzer", *flags, "-print_final_stats=1", "corpus", SEEDS / parser],
        cwd=folder,
        env={**clean_environment(folder), "SAKIA_FUZZ": parser},
        stderr=subprocess.PIPE,
        errors="replace",
    )
    if done.returncode != 0:
        print(f"{parser}: FAILED in {folder}\n{take_sanitizer_reports()}{done.stderr[-3000:]}")
        return False
    print(f"{parser}: {done.stderr.partition('executed_units:')[2].split()[0]} inputs", flush=True)
    return True


def main():
    known = sorted(folder.name for folder in SEEDS.iterdir())
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--seconds", type=int, default=30, help="for each parser")
    flags.add_argument("--only", nargs="+", choices=known, default=known)
    given = flags.parse_args()
    passed = [fuzz(parser, given.seconds) for parser in given.only]
    return 0 if all(passed) else 1


sys.exit(main())
