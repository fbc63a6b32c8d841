"""Collects the licences of the libraries that are bundled or compiled in."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from release.project import ROOT
from release.tools import ENV

# Their code is inside the programs, so no bundled file leads to them.
HEADER_ONLY = {"cli11", "fast_float", "indicators", "nlohmann_json"}

INDEX = """\
Sakia's own licence is in LICENSE. It comes with these libraries, as conda-forge built them, but for
their search paths and debugging data. Each folder here holds one library's licence.

"""


def collect(libraries: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder)
    index = INDEX
    for package in _packages_of(libraries):
        # conda keeps a package's licence and home page in its cache, not in the environment.
        info = Path(package["link"]["source"], "info")
        if not info.is_dir():
            raise SystemExit(f"{info} was cleaned away; delete {ENV} to fetch it again")
        _copy_texts(package, info, folder / package["name"])
        about = json.loads((info / "about.json").read_text())
        source = about.get("dev_url") or about["home"]
        index += f"{package['name']} {package['version']}\t{package['license']}\t{source}\n"
    (folder / "README").write_text(index)


def _packages_of(libraries: Iterable[Path]) -> list[Any]:
    files = {str(library.relative_to(ENV)) for library in libraries}
    installed = (json.loads(path.read_text()) for path in sorted(ENV.glob("conda-meta/*.json")))
    owners = [p for p in installed if p["name"] in HEADER_ONLY or files.intersection(p["files"])]
    if unowned := files.difference(*(package["files"] for package in owners)):
        raise SystemExit(f"no package owns {', '.join(sorted(unowned))}")
    return owners


def _copy_texts(package: Any, info: Path, folder: Path) -> None:
    if (info / "licenses").is_dir():
        shutil.copytree(info / "licenses", folder)
        return
    installed = [name for name in package["files"] if name.startswith("share/licenses/")]
    if not installed:
        raise SystemExit(f"found no licence text for {package['name']}")
    folder.mkdir()
    for name in installed:
        shutil.copy(ENV / name, folder)
