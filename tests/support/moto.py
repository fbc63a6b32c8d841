"""moto on loopback: an S3 with every storage class and with regions, and an STS."""

from contextlib import contextmanager

from tests.support.minio import AWS_ISOLATION, LOOPBACK, Minio
from tests.support.server_process import running_server


@contextmanager
def running_moto():
    """Gives the same handle as `running_minio`. moto takes any keys."""
    command = ["moto_server", "--host", LOOPBACK, "--port", "0"]
    with running_server(command, AWS_ISOLATION) as endpoint:
        yield Minio(endpoint, "moto-key-id", "moto-secret")
