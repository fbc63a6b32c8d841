"""The version is set in CMakeLists.txt alone."""

import re
import subprocess

from tests.support.build import ROOT
from tests.support.target import BUILD

(VERSION,) = re.findall(r"project\(sakia VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())


def test_programs_print_it():
    for program in ("sakia", "target-s3"):
        printed = subprocess.check_output([BUILD / "bin" / program, "--version"], text=True)
        assert set(re.findall(r"v([\d.]+)", printed)) == {VERSION}


def test_docs_and_manifests_name_no_other():
    files = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("packaging/**/*.y*ml")]
    texts = "".join(file.read_text() for file in [*files, ROOT / "packaging" / "Dockerfile"])
    assert set(re.findall(r"sakia(?:-|:|==)(\d+\.\d+\.\d+)", texts)) == {VERSION}
