"""Jobs of `sakia put`."""

from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache

from tests.e2e.put.runner import EXISTS, MIB, lines, random_bytes
from tests.faults.job import InBucket, InFolder, Job, objects_in
from tests.support.proxy import Proxy
from tests.support.stores import Container

OLD = b"an older object"


@cache
def two_parts():
    return random_bytes(5 * MIB + 1000)


class PutJob(Job):
    """Each key has what it had, or the whole of what is wanted."""

    command = "put"
    old = {}

    def check(self, run):
        stored = objects_in(self.store)
        done = {key for key, body in stored.items() if body == self.wanted.get(key)}
        intact = {key for key, body in stored.items() if body == self.old.get(key)}
        assert set(stored) | set(self.old) == done | intact
        assert run.code != 0 or done == set(self.wanted)
        return done


class Replace(PutJob):
    old = {"k": OLD}

    def prepare(self):
        self.store.write("k", OLD)
        self.stdin = two_parts()
        self.wanted = {"k": self.stdin}
        self.arguments = ["-", self.url + "k", "--part-size", "5MiB"]


class CreateOnly(PutJob):
    """An object in parts and a small one, neither of which may replace another."""

    def prepare(self):
        self.wanted = {"large": two_parts(), "small": b"text"}
        for name, body in self.wanted.items():
            (self.workspace / name).write_bytes(body)
        flags = ["--part-size", "5MiB", "--no-overwrite", "--create-bucket"]
        self.arguments = [*self.wanted, self.url, *flags]

    def check_rerun(self, failed):
        landed = self.check(failed)
        run = self.run()
        assert run.code == (EXISTS if landed else 0), run.stderr
        self.check(replace(run, code=0))


class Records(PutJob):
    """A line is printed only once its object is stored."""

    needs_stdout = True

    def prepare(self):
        self.wanted = {
            name: name.encode() * size for name, size in (("a", 9), ("b", 999), ("c", 9))
        }
        self.lines = {
            name: lines({"Name": name, "Value": body.decode()}).decode()
            for name, body in self.wanted.items()
        }
        self.stdin = "".join(self.lines.values()).encode()
        self.arguments = ["--records", self.url]

    def check(self, run):
        done = super().check(run)
        printed = run.stdout.splitlines(keepends=True)
        told = [name for name, line in self.lines.items() if line in printed]
        assert printed == [self.lines[name] for name in told]
        assert set(told) <= done and (run.code != 0 or set(told) == done)


class ReplaceInFolder(InFolder, Replace):
    pass


class RecordsInFolder(InFolder, Records):
    pass


class ReplaceInBucket(InBucket, Replace):
    pass


class RecordsInBucket(InBucket, Records):
    pass


class CreateOnlyInBucket(InBucket, CreateOnly):
    """The run has to create the bucket."""

    def prepare(self):
        super().prepare()
        self.store.client.delete_bucket(Bucket=self.store.name)

    def check(self, run):
        try:
            return super().check(run)
        except self.store.client.exceptions.NoSuchBucket:
            assert run.code != 0
            return set()

    def check_tidy(self, proxy):
        with suppress(self.store.client.exceptions.NoSuchBucket):
            super().check_tidy(proxy)


class CreateOnlyInAzure(CreateOnly):
    servers = ("azurite",)

    def __init__(self, workspace, azurite):
        super().__init__(workspace)
        self.azurite = azurite
        self.store = Container(azurite)
        self.url = f"az://{self.store.name}/"
        self.environment |= azurite.environment()
        self.prepare()

    @contextmanager
    def proxied(self):
        with Proxy(self.azurite.endpoint) as proxy:
            yield proxy, replace(self.azurite, endpoint=proxy.endpoint).environment()
