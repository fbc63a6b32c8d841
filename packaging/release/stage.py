"""Lays out a folder that works wherever it is put. Both packages are cut from it."""

import shutil
from pathlib import Path

from release import libraries, licenses
from release.project import ROOT
from release.tools import BUILD, CMAKE, ENV, run

# Where each shell looks by itself, below a prefix such as /usr/local or ~/.local.
COMPLETIONS = {
    "bash": ["bash-completion/completions/sakia", "bash-completion/completions/target-s3"],
    "zsh": ["zsh/site-functions/_sakia"],
    "fish": ["fish/vendor_completions.d/sakia.fish", "fish/vendor_completions.d/target-s3.fish"],
}


def lay_out(prefix: Path) -> list[Path]:
    """Returns the programs and libraries that it put there."""
    run(CMAKE, "--install", BUILD, "--prefix", prefix)
    own = [*prefix.glob("bin/*"), *(f for f in prefix.glob("lib/*.so*") if not f.is_symlink())]
    needed = libraries.needed_by(own)
    for file in own:
        libraries.relocate(file, f"$ORIGIN/../{libraries.FOLDER}")
    bundle = prefix / libraries.FOLDER
    bundle.mkdir(parents=True)
    for name, file in needed.items():
        shutil.copy(file, bundle / name)
        (bundle / name).chmod(0o755)
        libraries.relocate(bundle / name, "$ORIGIN")

    licenses.collect(needed.values(), prefix / "share/sakia/licenses")
    shutil.copy(ROOT / "packaging/meltano/target-s3.yml", prefix / "share/sakia")
    _add_completions(prefix)
    _add_arrow(prefix)
    return [*own, *bundle.iterdir()]


def _add_completions(prefix: Path) -> None:
    for shell, names in COMPLETIONS.items():
        script = run(prefix / "bin/sakia", "completion", shell)
        for name in names:
            (prefix / "share" / name).parent.mkdir(parents=True, exist_ok=True)
            (prefix / "share" / name).write_text(script)


def _add_arrow(prefix: Path) -> None:
    """The public headers include Arrow's, which must match the bundled library."""
    shutil.copytree(ENV / "include/arrow", prefix / "include/arrow")
    package = prefix / "lib/cmake/Arrow"
    package.mkdir()
    shutil.copy(ROOT / "packaging/ArrowConfig.cmake", package)
    shutil.copy(ENV / "lib/cmake/Arrow/ArrowConfigVersion.cmake", package)
