"""What the packages say about the project. pip's own Python imports this, and may be old."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NAME = "sakia"
(VERSION,) = re.findall(r"project\(sakia VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())
RELEASE = f"{NAME}-{VERSION}"

METADATA = f"""\
Metadata-Version: 2.2
Name: {NAME}
Version: {VERSION}
Summary: Move data into and out of object storage: the programs sakia and target-s3
License: Apache-2.0; the bundled libraries have their own, in share/sakia/licenses
Classifier: Operating System :: POSIX :: Linux
Classifier: Programming Language :: C++
"""
