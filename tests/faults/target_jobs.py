"""Jobs of `sakia target`."""

import json

from tests.faults.job import InBucket, InFolder, Job, objects_in
from tests.support.messages import (
    DATE_TIME,
    STREAM,
    STRING,
    encode,
    multipart_input,
    record,
    schema,
    state,
)
from tests.support.readers import read_rows

OLD = b'{"id":0}\n'
RECORDS = 6
BATCH = 2
UNREADABLE_DATE = 3


class TargetJob(Job):
    command = "target"
    needs_stdout = True

    def configure(self, format, **settings):
        settings |= {"destination": self.url, "format": {"format_type": format}}
        (self.workspace / "target.json").write_text(json.dumps(settings))
        self.arguments = ["--config", "target.json"]


def note_of(number):
    """Each is longer than the last, so that a full disk stops later batches first."""
    return "".join(str(n * n) for n in range(4**number // 8))


def tap(bookmark):
    """The records after `bookmark`, with a STATE after each batch."""
    messages = [schema({"note": STRING, "at": DATE_TIME})]
    for number in range(bookmark + 1, RECORDS + 1):
        at = "never" if number == UNREADABLE_DATE else None
        messages.append(record({"id": number, "note": note_of(number), "at": at}))
        if number % BATCH == 0:
            messages.append(state(number))
    return encode(messages)


class Batches(TargetJob):
    """Three batches, one of them with a reject. The tap resumes from the last STATE."""

    format: str

    def prepare(self):
        self.configure(self.format, max_batch_size=BATCH, datetime_error_treatment="null")
        self.stdin = tap(0)
        self.earlier = []

    def check(self, run):
        batches = self.store.batches()
        for row in (row for batch in batches for row in batch):
            assert (row["note"], row["at"]) == (note_of(int(row["id"])), None)
        ids = sorted([int(row["id"]) for row in batch] for batch in batches)
        for batch in self.earlier:
            ids.remove(batch)
        whole = [list(range(first, first + BATCH)) for first in range(1, RECORDS, BATCH)]
        assert ids == [batch for batch in whole if batch in ids], "a part, or a repeat"
        durable = {number for batch in ids + self.earlier for number in batch}
        if UNREADABLE_DATE in durable:
            assert {reject["value"] for reject in self.store.rejects()} == {"never"}
        assert run.states == sorted(set(run.states))
        assert durable >= set(range(1, max(run.states, default=0) + 1)), "STATE is ahead"
        if run.code == 0:
            assert run.states[-1] == RECORDS
        return ids

    def check_rerun(self, failed):
        self.earlier = self.check(failed)
        bookmark = max(failed.states, default=0)
        if bookmark < RECORDS:
            self.stdin = tap(bookmark)
            super().check_rerun(failed)


class RawName(TargetJob):
    """One object in parts, which only a complete run replaces."""

    def prepare(self):
        self.configure("jsonl", use_raw_stream_name=True)
        self.store.write(STREAM, OLD)
        self.stdin = multipart_input()

    def check(self, run):
        ((key, body),) = objects_in(self.store).items()
        assert key == STREAM
        if body == OLD:
            assert run.code != 0 and run.states == []
            return
        sent = [json.loads(line)["record"] for line in self.stdin.splitlines()[1:-1]]
        assert read_rows(body, "jsonl") == sent
        assert run.states == ["done"] or (run.code != 0 and run.states == [])


class BatchesInFolder(InFolder, Batches):
    format = "parquet"


class BatchesInBucket(InBucket, Batches):
    format = "jsonl"


class RawNameInBucket(InBucket, RawName):
    pass
