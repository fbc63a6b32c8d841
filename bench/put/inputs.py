"""The inputs, blob and files, and the check that they were stored whole."""

import hashlib
import json
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench.errors import RunFailed
from bench.paths import INPUTS
from bench.site import BUCKET, PREFIX, Site

MIB = 2**20
FULL_RECORDS = 1_000_000


@dataclass(frozen=True)
class Input:
    """A folder of files of random bytes. `--records` scales it as it does the other inputs."""

    name: str
    files: int
    file_bytes: int

    def folder(self, site: Site) -> Path:
        files = max(1, self.files * site.records // FULL_RECORDS)
        size = self.file_bytes if files > 1 else self.file_bytes * site.records // FULL_RECORDS
        folder = INPUTS / f"{self.name}-{files}x{size}-seed{site.seed}"
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            partial.mkdir(parents=True, exist_ok=True)
            source = random.Random(site.seed)
            for number in range(files):
                with (partial / f"{number:05}.bin").open("wb") as file:
                    for start in range(0, size, MIB):
                        file.write(source.randbytes(min(MIB, size - start)))
            partial.rename(folder)
        return folder

    def records(self, site: Site) -> Path:
        """The files as the input of `put --records`. Values are text, so they are in hex."""
        path = site.scratch / "records.jsonl"
        with path.open("w") as lines:
            for file in self.folder(site).iterdir():
                print(json.dumps({"Name": file.name, "Value": file.read_bytes().hex()}), file=lines)
        return path

    def check(self, site: Site, *, as_hex: bool) -> None:
        files = {f"{PREFIX}/{path.name}": path for path in self.folder(site).iterdir()}
        if site.object_sizes().keys() != files.keys():
            raise RunFailed("the objects are not those of the input")
        client = site.minio.client()

        def compare(key: str) -> None:
            stored = hashlib.sha256()
            for piece in client.get_object(Bucket=BUCKET, Key=key)["Body"].iter_chunks(MIB):
                stored.update(bytes.fromhex(piece.decode()) if as_hex else piece)
            with files[key].open("rb") as file:
                if hashlib.file_digest(file, "sha256").digest() != stored.digest():
                    raise RunFailed(f"{key} differs from its file")

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(compare, files))


BLOB = Input("blob", files=1, file_bytes=1024 * MIB)
FILES = Input("files", files=5000, file_bytes=2000)
TEN_FILES = Input("files", files=10, file_bytes=2000)
