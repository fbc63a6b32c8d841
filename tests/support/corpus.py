"""Where the public test data lies. It is not part of this repository."""

import os
from pathlib import Path

CORPUS = Path(os.environ["SAKIA_CORPUS"]).resolve() if os.environ.get("SAKIA_CORPUS") else None
