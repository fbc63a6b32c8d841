"""The manual's links lead somewhere, and the README's commands and the demo run."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support.build import ROOT
from tests.support.target import BUILD, clean_environment

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        assert not anchor or anchor in anchors(linked), f"{path}#{anchor}"


@pytest.fixture
def checkout(tmp_path):
    """The examples and the programs, where a checkout has them."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "bin").symlink_to(BUILD / "bin")
    return tmp_path


def run_in(checkout, *command):
    environment = clean_environment(checkout)
    environment["PATH"] += f":{BUILD / 'bin'}"
    done = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_readme_commands_run(checkout):
    (commands,) = re.findall(r"```sh\n(sakia .*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    assert "run complete" in run_in(checkout, "sh", "-ec", commands)
    assert len(list(checkout.glob("build/demo/lake/orders/**/*.parquet"))) == 2
    sample = (checkout / "examples" / "orders.singer.jsonl").read_bytes()
    assert (checkout / "build" / "demo" / "copy" / "orders.txt").read_bytes() == sample


def test_demo_writes_and_then_loads_once(checkout):
    assert run_in(checkout, sys.executable, "examples/demo.py").count(" C-0") == 12
    assert "nothing to do" in run_in(checkout, sys.executable, "examples/demo_load.py")
