"""The places that the target writes to, and views of what it left there."""

import re
import uuid
from abc import ABC, abstractmethod

import pyarrow as pa
from azure.storage.blob import BlobServiceClient

from tests.support.messages import STREAM
from tests.support.minio import REGION
from tests.support.readers import decompress, parquet_file, read_rows

UUID4 = r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"

# A hidden name is a local file that is still being written.
_DATA_NAME = re.compile(
    rf"/[^./][^/]*-part-(?P<count>\d{{5,}})(-{UUID4})?"
    r"\.(?P<format>json|jsonl|csv|parquet)(\.gz|\.zst)?$"
)
_REJECTS_NAME = re.compile(r"(^|/)_rejects/.+/[^./][^/]*\.ndjson\.gz$")


class Store(ABC):
    @abstractmethod
    def settings(self):
        """The configuration that sends the target here."""

    @abstractmethod
    def list(self):
        """Every key in the store, sorted."""

    @abstractmethod
    def read(self, key): ...

    @abstractmethod
    def write(self, key, body): ...

    def content(self, key):
        return decompress(key, self.read(key))

    def data_keys(self, stream=STREAM):
        """The stream's objects, in the order of their part numbers."""
        keys = [key for key in self.list() if f"/{stream}/" in f"/{key}" and _DATA_NAME.search(key)]
        return sorted(keys, key=lambda key: int(_DATA_NAME.search(key)["count"]))

    def only_object(self):
        """The uncompressed bytes of the default stream's one object."""
        (key,) = self.data_keys()
        return self.content(key)

    def batches(self, stream=STREAM):
        """The rows of each of the stream's objects."""
        return [
            read_rows(self.content(key), _DATA_NAME.search(key)["format"])
            for key in self.data_keys(stream)
        ]

    def rows(self, stream=STREAM):
        return [row for batch in self.batches(stream) for row in batch]

    def id_batches(self, stream=STREAM):
        return [ids_of(batch) for batch in self.batches(stream)]

    def ids(self, stream=STREAM):
        return ids_of(self.rows(stream))

    def items(self):
        """The stored values of a stream built by `messages.column`."""
        return [row["item"] for row in self.rows()]

    def tables(self, stream=STREAM):
        return [parquet_file(self.read(key)).read() for key in self.data_keys(stream)]

    def arrow_schema(self):
        """The schema of the default stream's Parquet files, which must all agree."""
        return pa.concat_tables(self.tables()).schema

    def item_type(self):
        return self.arrow_schema().field("item").type

    def reject_keys(self):
        return [key for key in self.list() if _REJECTS_NAME.search(key)]

    def rejects(self):
        lines = [row for key in self.reject_keys() for row in read_rows(self.content(key), "jsonl")]
        return sorted(lines, key=lambda line: (line["line"], line["field"]))

    def rejected(self):
        """(line, field, value) of each reject."""
        return [(line["line"], line["field"], line["value"]) for line in self.rejects()]


def ids_of(rows):
    return [int(row["id"]) for row in rows]


class Folder(Store):
    """A local folder, which need not exist yet."""

    def __init__(self, path):
        self.path = path

    def settings(self):
        return {"destination": str(self.path)}

    def list(self):
        files = (parent / name for parent, _, names in self.path.walk() for name in names)
        return sorted(str(file.relative_to(self.path)) for file in files)

    def read(self, key):
        return (self.path / key).read_bytes()

    def write(self, key, body):
        (self.path / key).parent.mkdir(parents=True, exist_ok=True)
        (self.path / key).write_bytes(body)


class Bucket(Store):
    """A fresh bucket. `endpoint` is where the target is sent, and may be changed to a proxy's."""

    def __init__(self, minio, client):
        self.minio = minio
        self.client = client
        self.endpoint = minio.endpoint
        self.name = f"test-{uuid.uuid4().hex}"
        client.create_bucket(Bucket=self.name)
        self._older_uploads = self._upload_ids()

    def settings(self):
        return {"cloud_provider": self.cloud_provider()}

    def cloud_provider(self, **changes):
        """The `cloud_provider` setting. A change to None leaves that member of `aws` out."""
        aws = {
            "aws_access_key_id": self.minio.access_key,
            "aws_secret_access_key": self.minio.secret_key,
            "aws_region": REGION,
            "aws_bucket": self.name,
            "aws_endpoint_override": self.endpoint,
            **changes,
        }
        members = {name: value for name, value in aws.items() if value is not None}
        return {"cloud_provider_type": "aws", "aws": members}

    def list(self):
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=self.name)
        return sorted(entry["Key"] for page in pages for entry in page.get("Contents", []))

    def read(self, key):
        return self.client.get_object(Bucket=self.name, Key=key)["Body"].read()

    def write(self, key, body):
        self.client.put_object(Bucket=self.name, Key=key, Body=body)

    def head(self, key):
        return self.client.head_object(Bucket=self.name, Key=key)

    def open_uploads(self):
        return sorted(self._upload_ids() - self._older_uploads)

    def _upload_ids(self):
        # MinIO lists the open uploads of all its buckets, whichever one is asked for.
        uploads = self.client.list_multipart_uploads(Bucket=self.name).get("Uploads", [])
        return {upload["UploadId"] for upload in uploads}


class Container(Store):
    """A fresh container in Azurite."""

    def __init__(self, azurite):
        self.name = f"test-{uuid.uuid4().hex}"
        service = BlobServiceClient.from_connection_string(azurite.connection_string)
        self.client = service.create_container(self.name)

    def settings(self):
        return {"destination": f"az://{self.name}"}

    def list(self):
        return sorted(self.client.list_blob_names())

    def read(self, key):
        return self.client.download_blob(key).readall()

    def write(self, key, body):
        self.client.upload_blob(key, body, overwrite=True)
