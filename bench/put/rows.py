"""The uploader's rows and their goals."""

from dataclasses import dataclass, replace
from typing import Literal

from bench.measure import Command
from bench.paths import S5CMD, SAKIA
from bench.put.inputs import BLOB, FILES, TEN_FILES, Input
from bench.relay import FAR_S
from bench.row import DISTANCE_GOAL, NEIGHBOUR_GOAL, START_UP_S, Row
from bench.site import OUTPUT_URL, Site


@dataclass(frozen=True)
class Upload:
    """A program's upload of an input, with its default settings but for `flags`."""

    name: str
    input: Input
    source: Literal["folder", "pipe", "records"] = "folder"
    flags: tuple[str, ...] = ()
    delay_s: float | None = None

    def prepare(self, site: Site) -> Command:
        flags = ["--endpoint-url", site.endpoint(self.delay_s), *self.flags]
        folder = self.input.folder(site)
        if self.name == "s5cmd":
            program = [str(S5CMD), *flags, "--log", "error"]
            copy, pipe = [*program, "cp"], [*program, "pipe"]
        else:
            copy = [str(SAKIA), "put", *flags]
            pipe = [*copy, "-"]
        if self.source == "folder":
            return Command([*copy, f"{folder}/", f"{OUTPUT_URL}/"])
        if self.source == "records":
            return Command([*copy, "--records", f"{OUTPUT_URL}/"], (self.input.records(site),))
        (file,) = folder.iterdir()
        return Command([*pipe, f"{OUTPUT_URL}/{file.name}"], (file,))

    def check(self, site: Site, stdout: str) -> None:
        self.input.check(site, as_hex=self.source == "records")


def _row(name: str, ours: Upload, goal: float, *, headline: bool = True) -> Row:
    return Row(name, ours, replace(ours, name="s5cmd", flags=()), goal, headline=headline)


def _far_row(near: Upload) -> Row:
    """Against ourselves through the same relay, which takes its share of the cores either way."""
    far, relayed = replace(near, delay_s=FAR_S), replace(near, name="no delay", delay_s=0)
    return Row(f"{near.input.name}-30ms", far, relayed, DISTANCE_GOAL)


def put_rows() -> list[Row]:
    blob, files = Upload("Sakia", BLOB), Upload("Sakia", FILES)
    piped = replace(blob, source="pipe")
    crc32c = ("--checksum", "crc32c")
    records = replace(files, source="records")
    return [
        _row("blob-file", blob, 1.3),
        _row("blob-pipe", piped, 1.3),
        _row("blob-file-crc32c", replace(blob, flags=crc32c), 1.7),
        _row("blob-pipe-crc32c", replace(piped, flags=crc32c), 1.7, headline=False),
        _row("files", files, 1.3),
        Row("files-records", records, replace(files, name="folder"), NEIGHBOUR_GOAL),
        replace(
            _row("files-ten", Upload("Sakia", TEN_FILES), 0, headline=False), max_wall_s=START_UP_S
        ),
        _far_row(blob),
        _far_row(files),
    ]
