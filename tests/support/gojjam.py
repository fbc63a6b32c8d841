"""A Gojjam project that reads a bucket and loads a database."""

from tests.support.exact_json import dumps
from tests.support.loader import Loader
from tests.support.target import ABSENT

SOURCES = "gojjam_ingest_sources.yml"
SINKS = "gojjam_ingest_sinks.yml"


def _present(settings):
    return {key: value for key, value in settings.items() if value is not ABSENT}


class Project(Loader):
    """The source `src` reads `in/`, and the sink `warehouse` appends the models in `ingest/`."""

    def __init__(self, workspace, database, bucket):
        super().__init__(workspace)
        self.database = database
        self.store = bucket
        self.sources(self.source())
        self.sinks(self.sink())

    def source(self, **changes):
        return _present(
            {
                "name": "src",
                "type": "s3",
                "bucket_name": self.store.name,
                "root_folder": "in/",
                "endpoint": self.store.endpoint,
                "aws_access_key_id": self.store.minio.access_key,
                "aws_secret_access_key": self.store.minio.secret_key,
                **changes,
            }
        )

    def sink(self, config=None, **changes):
        names = ("host", "port", "database", "user", "password")
        return _present(
            {
                "name": "warehouse",
                "type": "postgres",
                "source_folder": "./ingest",
                "write_mode": "APPEND",
                "config": {name: getattr(self.database, name) for name in names} | (config or {}),
                **changes,
            }
        )

    def sources(self, *sources):
        self.write(SOURCES, {"version": 1.0, "sources": sources})

    def sinks(self, *sinks):
        self.write(SINKS, {"sinks": sinks})

    def model(self, query, name="events"):
        self.write(f"ingest/{name}.sql", query)

    def put(self, name, content):
        """Adds an object: text as it is, and any other value as JSON."""
        super().put(name, content if isinstance(content, str | bytes) else dumps(content))

    def run(self, *flags):
        return self.sakia("run", *flags)
