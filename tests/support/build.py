"""The build under test: the optimised one, or that of the preset in `SAKIA_SANITIZER`."""

import os
from pathlib import Path

SANITIZER = os.environ.get("SAKIA_SANITIZER", "")
ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / SANITIZER

# Each worker of pytest has its own.
_REPORT = f"report-{os.getpid()}"
_COMMON = f"log_path={BUILD / _REPORT}:allow_addr2line=1:exitcode=99"
_OPTIONS = {
    # Inline code that is instrumented here but not in Arrow looks like an overflow.
    "ASAN_OPTIONS": f"{_COMMON}:detect_container_overflow=0",
    "LSAN_OPTIONS": f"suppressions={Path(__file__).with_name('leaks.txt')}:print_suppressions=0",
    "UBSAN_OPTIONS": f"{_COMMON}:print_stacktrace=1",
    # It cannot see the atomics by which Arrow, DuckDB and the SDKs order their own memory.
    "TSAN_OPTIONS": f"{_COMMON}:ignore_noninstrumented_modules=1:atexit_sleep_ms=0",
}
SANITIZER_OPTIONS = _OPTIONS if SANITIZER else {}


def take_sanitizer_reports():
    """The text of those that were written since the last call."""
    text = ""
    for report in BUILD.glob(f"{_REPORT}.*"):
        text += report.read_text(errors="replace")
        report.unlink()
    return text
