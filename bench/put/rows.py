"""The uploader's rows and their goals."""

from dataclasses import dataclass

from bench.measure import Command
from bench.paths import S5CMD, SAKIA
from bench.put.inputs import BLOB, FILES, Input
from bench.put.relay import relay
from bench.row import Row
from bench.site import OUTPUT_URL, Site

FAR_S = 0.03


@dataclass(frozen=True)
class Upload:
    """A program's upload of an input, with its default settings but for `flags`."""

    name: str
    input: Input
    from_pipe: bool = False
    flags: tuple[str, ...] = ()
    # If set, requests go through a relay that adds this to each.
    delay_s: float | None = None

    def prepare(self, site: Site) -> Command:
        endpoint = site.minio.endpoint
        if self.delay_s is not None:
            endpoint = relay(endpoint, self.delay_s)
        flags = ["--endpoint-url", endpoint, *self.flags]
        folder = self.input.folder(site)
        if self.name == "s5cmd":
            program = [str(S5CMD), *flags, "--log", "error"]
            copy, pipe = [*program, "cp"], [*program, "pipe"]
        else:
            copy = [str(SAKIA), "put", *flags]
            pipe = [*copy, "-"]
        if not self.from_pipe:
            return Command([*copy, f"{folder}/", f"{OUTPUT_URL}/"])
        (file,) = folder.iterdir()
        return Command([*pipe, f"{OUTPUT_URL}/{file.name}"], piped_input=file)

    def check(self, site: Site, stdout: str) -> None:
        self.input.check(site)


def _row(
    name: str, source: Input, goal: float, *flags: str, pipe: bool = False, default: bool = True
) -> Row:
    ours, peer = Upload("Sakia", source, pipe, flags), Upload("s5cmd", source, pipe)
    return Row(name, ours, peer, goal, max_size_ratio=1, default=default)


def _far_row(source: Input) -> Row:
    """Against ourselves through the same relay, which takes its share of the cores either way."""
    far, near = Upload("Sakia", source, delay_s=FAR_S), Upload("no delay", source, delay_s=0)
    return Row(f"{source.name}-30ms", far, near, goal=0.75, max_size_ratio=1, default=False)


def put_rows() -> list[Row]:
    crc32c = ("--checksum", "crc32c")
    return [
        _row("blob-file", BLOB, 1.3),
        _row("blob-pipe", BLOB, 1.3, pipe=True),
        _row("blob-file-crc32c", BLOB, 1.7, *crc32c),
        _row("blob-pipe-crc32c", BLOB, 1.7, *crc32c, pipe=True, default=False),
        _row("files", FILES, 1.3),
        _far_row(BLOB),
        _far_row(FILES),
    ]
