"""Jobs of `sakia run`."""

import uuid
from abc import abstractmethod
from contextlib import contextmanager
from dataclasses import replace

import duckdb

from tests.faults.job import InBucket, InFolder, Job, objects_in
from tests.support.loader import DOCUMENT, Loader, wait_until
from tests.support.postgres_proxy import PostgresProxy
from tests.support.readers import read_rows

OBJECTS = range(3)
OLD_ROWS = [(0, "old"), (999, "old")]


def rows_of(*objects):
    ids = (id_ for number in objects for id_ in range(100 * number, 100 * number + 4**number))
    return [(id_, f"row {id_} " * 9) for id_ in ids]


class RunJob(Job):
    """Loads three objects. A sink has all of an object's rows once, or none of them."""

    command = "run"
    format = "ndjson"
    runtime = {"checkpoint": True}
    # Whether a failed run may leave some of the objects.
    commits_objects = False
    before = []
    after = rows_of(*OBJECTS)

    def prepare(self):
        loader = Loader(self.workspace)
        loader.store, loader.url = self.store, self.url + "in/"
        for number in OBJECTS:
            rows = [{"id": id_, "note": note} for id_, note in rows_of(number)]
            loader.put(f"{number}.{self.format}", rows)
        loader.document(format=self.format, sink=self.sink(), runtime=self.runtime)
        self.arguments = [DOCUMENT]

    @abstractmethod
    def sink(self): ...

    @abstractmethod
    def rows(self):
        """Sorted (id, note)."""

    def check(self, run):
        rows = self.rows()
        if run.code == 0:
            assert rows == self.after
        elif self.commits_objects:
            assert rows == rows_of(*sorted({id_ // 100 for id_, _ in rows}))
        elif run.code < 0 or "cannot tell whether it committed" in run.stderr:
            assert rows in (self.before, self.after)
        else:
            assert rows == self.before, run.stderr


class ToObjects(RunJob):
    commits_objects = True

    def sink(self):
        return {"type": "object_store", "url": self.url + "out/", "format": {"type": "parquet"}}

    def rows(self):
        files = objects_in(self.store, "out/")
        bodies = (body for key, body in files.items() if not key.startswith("out/_sakia/"))
        rows = (row for body in bodies for row in read_rows(body, "parquet"))
        return sorted((row["id"], row["note"]) for row in rows)


class ToDuckDb(RunJob):
    format = "parquet"

    def sink(self):
        return {"type": "duckdb", "path": "db.duckdb", "target": "events"}

    def rows(self):
        path = self.workspace / "db.duckdb"
        if not path.exists():
            return []
        with duckdb.connect(path, read_only=True, config={"threads": 1}) as database:
            if ("events",) not in database.sql("SHOW TABLES").fetchall():
                return []
            return database.sql("SELECT id, note FROM events ORDER BY id").fetchall()


class ToPostgres(RunJob):
    """Loads into a schema of its own. With `before`, the table exists and has those rows."""

    mode = {}

    def __init__(self, workspace):
        super().__init__(workspace)
        self.table = f"job_{uuid.uuid4().hex}.events"
        self.environment["PGAPPNAME"] = self.table

    def connect(self, postgres):
        self.database = postgres
        self.environment["PRAMEN_POSTGRES_DSN"] = postgres.dsn
        if self.before:
            values = ", ".join(map(str, self.before))
            postgres.query(
                f"CREATE SCHEMA {self.table.partition('.')[0]};"
                f"CREATE TABLE {self.table} (id bigint PRIMARY KEY, note text);"
                f"INSERT INTO {self.table} VALUES {values}"
            )

    def sink(self):
        return {"target": self.table, **self.mode}

    def rows(self):
        with self.database.connect() as connection:
            # The server may still be working on what a killed run sent.
            sessions = "SELECT FROM pg_stat_activity WHERE application_name = %s"
            wait_until(lambda: not connection.execute(sessions, [self.table]).rowcount)
            if connection.execute("SELECT to_regclass(%s)", [self.table]).fetchone() == (None,):
                return []
            return list(connection.execute(f"SELECT id, note FROM {self.table} ORDER BY 1, 2"))


class BehindPostgresProxy(InFolder, ToPostgres):
    servers = ("postgres",)

    def __init__(self, workspace, postgres):
        super().__init__(workspace)
        self.connect(postgres)

    @contextmanager
    def proxied(self):
        with PostgresProxy(self.database.port) as proxy:
            yield proxy, {"PRAMEN_POSTGRES_DSN": replace(self.database, port=proxy.port).dsn}


class FirstLoad(BehindPostgresProxy):
    """Creates the schema, the ledger and the table."""


class UpsertInGroups(BehindPostgresProxy):
    mode = {"mode": "upsert", "keys": ["id"]}
    runtime = {"checkpoint": True, "commit": "object"}
    before = OLD_ROWS
    after = rows_of(*OBJECTS) + OLD_ROWS[1:]

    def check(self, run):
        """Groups commit in the order in which their objects arrived."""
        states = [sorted((dict(OLD_ROWS) | dict(rows_of(*OBJECTS[:n]))).items()) for n in range(4)]
        assert self.rows() in (states[-1:] if run.code == 0 else states)


class Overwrite(BehindPostgresProxy):
    """With no ledger, only the exit status tells what became of the table."""

    mode = {"mode": "overwrite"}
    runtime = None
    before = OLD_ROWS


class BucketToPostgres(InBucket, ToPostgres):
    servers = (*InBucket.servers, "postgres")
    format = "parquet"

    def __init__(self, workspace, postgres, **servers):
        super().__init__(workspace, **servers)
        self.connect(postgres)


class BucketToBucket(InBucket, ToObjects):
    pass


class FolderToFolder(InFolder, ToObjects):
    pass


class FolderToDuckDb(InFolder, ToDuckDb):
    pass
