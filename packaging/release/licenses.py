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
    installed = [json.loads(path.read_text()) for path in sorted(ENV.glob("conda-meta/*.json"))]
    index = INDEX
    for package in _owners(libraries, installed):
        _copy_texts(package, folder / package["name"])
        about = json.loads((_info(package) / "about.json").read_text())
        source = about.get("dev_url") or about.get("home", "")
        index += f"{package['name']} {package['version']}\t{package['license']}\t{source}\n"
    (folder / "README").write_text(index)

    # GCC's packages hold only their exception to the GPL. The linker's has the GPL itself.
    (linker,) = (package for package in installed if package["name"].startswith("ld_impl"))
    for name in ("libgcc", "libstdcxx"):
        shutil.copy(_info(linker) / "licenses" / "COPYING3", folder / name)


def _owners(libraries: Iterable[Path], installed: list[Any]) -> list[Any]:
    files = {str(library.relative_to(ENV)) for library in libraries}
    owners = [p for p in installed if p["name"] in HEADER_ONLY or files.intersection(p["files"])]
    if unowned := files.difference(*(package["files"] for package in owners)):
        raise SystemExit(f"no package owns {', '.join(sorted(unowned))}")
    return owners


def _info(package: Any) -> Path:
    """conda keeps a package's licence and home page in its cache, not in the environment."""
    info = Path(package["link"]["source"], "info")
    if not info.is_dir():
        raise SystemExit(f"{info} was cleaned away; delete {ENV} to fetch it again")
    return info


def _copy_texts(package: Any, folder: Path) -> None:
    if (texts := _info(package) / "licenses").is_dir():
        shutil.copytree(texts, folder)
        return
    names = [name for name in package["files"] if name.startswith("share/licenses/")]
    if not names:
        raise SystemExit(f"found no licence text for {package['name']}")
    folder.mkdir()
    for name in names:
        shutil.copy(ENV / name, folder)
