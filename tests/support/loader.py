"""Writes objects and pipeline documents, and runs `sakia` on them in a clean environment."""

import io
import json
import subprocess
import tempfile
import time
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq

from tests.support.exact_json import dumps
from tests.support.stores import Folder
from tests.support.target import (
    BUILD,
    RUN_TIMEOUT_SECONDS,
    WAIT_TIMEOUT_SECONDS,
    Run,
    clean_environment,
)

SAKIA = str(BUILD / "bin" / "sakia")
PRAMEN = "pramen.dev/v1alpha1"
DOCUMENT = "pipeline.yaml"
TABLE = "public.events"


def ndjson(rows):
    return "".join(dumps(row) + "\n" for row in rows).encode()


def parquet(rows, **options):
    """`rows` is an Arrow table, or a list of dicts."""
    file = io.BytesIO()
    pq.write_table(
        rows if isinstance(rows, pa.Table) else pa.Table.from_pylist(rows), file, **options
    )
    return file.getvalue()


def numbered(start, stop):
    """Rows that have only an `id`."""
    return [{"id": number} for number in range(start, stop)]


def wait_until(condition, seconds=WAIT_TIMEOUT_SECONDS):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def _merged(defaults, changes):
    """A change to None leaves that key out."""
    return {
        key: value for key, value in {**defaults, **(changes or {})}.items() if value is not None
    }


@dataclass(frozen=True)
class Finished(Run):
    @property
    def summary(self):
        """What `--json` printed last."""
        return json.loads(self.stdout.splitlines()[-1])


class Running:
    """A started `sakia`. Any number may run at once. Leaving its `with` block kills it."""

    def __init__(self, arguments, environment, workspace):
        self._outputs = [tempfile.TemporaryFile() for _ in range(2)]  # noqa: SIM115
        stdout, stderr = self._outputs
        self.child = subprocess.Popen(
            [SAKIA, *arguments],
            env=environment,
            cwd=workspace,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.kill()
        self.child.wait()
        for output in self._outputs:
            output.close()

    def wait(self):
        code = self.child.wait(RUN_TIMEOUT_SECONDS)
        for output in self._outputs:
            output.seek(0)
        return Finished(code, *(output.read().decode(errors="replace") for output in self._outputs))


class Loader:
    """A working folder, a store whose folder `in/` is the source, and perhaps a database."""

    def __init__(self, workspace, database=None):
        self.workspace = workspace
        self.database = database
        self.store = Folder(workspace)
        self.url = "in/"
        self.environment = clean_environment(workspace)
        if database:
            self.environment["PRAMEN_POSTGRES_DSN"] = database.dsn

    def use_bucket(self, bucket):
        self.store = bucket
        self.url = f"s3://{bucket.name}/in/"
        self.environment |= bucket.minio.environment()
        return self

    def put(self, name, content):
        """Adds an object to the source. Rows become Parquet or NDJSON, as `name` says."""
        if isinstance(content, str):
            content = content.encode()
        elif not isinstance(content, bytes):
            content = parquet(content) if name.lower().endswith(".parquet") else ndjson(content)
        self.store.write(f"in/{name}", content)

    def write(self, name, content):
        """Writes text, bytes or a value (as JSON, which is YAML too) into the working folder."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content, indent=1, ensure_ascii=False)
        Folder(self.workspace).write(
            name, content.encode() if isinstance(content, str) else content
        )
        return name

    def document(
        self,
        query=None,
        *,
        format="ndjson",
        source=None,
        sink=None,
        runtime=None,
        name="events",
        version="sakia/v1",
        file=DOCUMENT,
        **spec,
    ):
        """Writes a document that loads the source into `TABLE`, and returns its file's name.

        `source` and `sink` change the defaults. The table is created under `sakia/v1`, and must
        exist under Pramen's version. Other keywords, such as `sinks`, go into `spec` as they are.
        """
        format = {"type": format} if isinstance(format, str) else format
        place = (sink or {}).get("type", "postgres")
        table = {"target": TABLE, "create": None if version == PRAMEN else True}
        defaults = {
            "source": _merged({"type": "object_store", "url": self.url, "format": format}, source),
            "transforms": query and [{"id": "shape", "type": "sql", "query": query}],
            "sink": _merged(
                {"type": place, **(table if place in ("postgres", "duckdb") else {})}, sink
            ),
            "runtime": runtime,
        }
        if "sinks" in spec:
            del defaults["sink"]
        head = {"apiVersion": version, "kind": "Pipeline", "metadata": {"name": name}}
        return self.write(file, {**head, "spec": _merged(defaults, spec)})

    def start(self, *arguments):
        return Running(arguments, self.environment, self.workspace)

    def sakia(self, *arguments):
        with self.start(*arguments) as running:
            return running.wait()

    def run(self, *flags):
        """Runs the document that was written last under the default name."""
        return self.sakia("run", DOCUMENT, *flags)

    def load(self, *flags):
        """A run that must succeed."""
        run = self.run(*flags)
        run.assert_succeeded()
        return run

    def sql(self, statement):
        return self.database.query(statement)

    def rows(self, columns="*", table=TABLE):
        """Tuples, in the order of the first column."""
        return self.sql(f"SELECT {columns} FROM {table} ORDER BY 1")

    def ids(self, table=TABLE):
        return [number for (number,) in self.rows("id", table)]

    def has_table(self, table=TABLE):
        return self.sql(f"SELECT to_regclass('{table}') IS NOT NULL")[0][0]

    def waits_for_a_lock(self):
        """How many connections to the database do."""
        waiting = "datname = current_database() AND wait_event_type = 'Lock'"
        return self.sql(f"SELECT count(*) FROM pg_stat_activity WHERE {waiting}")[0][0]

    def column_types(self, table=TABLE):
        return dict(
            self.sql(
                "SELECT attname::text, format_type(atttypid, atttypmod) FROM pg_attribute"
                f" WHERE attrelid = '{table}'::regclass AND attnum > 0 AND NOT attisdropped"
                " ORDER BY attnum"
            )
        )
