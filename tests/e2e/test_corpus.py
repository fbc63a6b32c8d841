"""Public Singer streams, in every format, against MinIO. SAKIA_CORPUS names their folder."""

import csv
import json
from collections import Counter

import pytest

from tests.support.corpus import CORPUS
from tests.support.formats import every_format
from tests.support.model import assert_stored

pytestmark = pytest.mark.skipif(CORPUS is None, reason="SAKIA_CORPUS is not set")

# Streams that must fail, by file name: the line at fault, and the words of the message.
FAILURES = {
    "invalid_schema.singer": (1, ["properties"]),
    "record_before_schema.singer": (1, []),
    "record_missing_key_property.singer": (2, ["'id'"]),
    "record_missing_required_property.singer": (2, ["'id'"]),
}

TARGET_S3_COUNTS = {
    "invoices-fixture.singer.jsonl": {"invoices": 405},
    "villes-fixture.singer.jsonl": {"villes": 30},
    "sample_input.txt": {"users": 13, "locations": 1},
}


def cases():
    """(path, whether it loads, published row counts or None) for each stream."""
    if CORPUS is None:
        return []
    with (CORPUS / "singer-sdk" / "expected.tsv").open() as table:
        verdicts = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = [
        (CORPUS / "singer-sdk" / row["file"], row["outcome"] == "ok", json.loads(row["records"]))
        for row in verdicts
    ]
    found += [(CORPUS / "target-s3" / name, True, n) for name, n in TARGET_S3_COUNTS.items()]
    found += [
        (path, path.name not in FAILURES, None)
        for path in sorted((CORPUS / "target-postgres").glob("*.singer"))
    ]
    return found


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


GOOD = [pytest.param(path, counts, id=name_of(path)) for path, ok, counts in cases() if ok]
BAD = [pytest.param(path, id=name_of(path)) for path, ok, _ in cases() if not ok]


def test_every_stream_has_a_case():
    per_folder = Counter(path.parent.name for path, _, _ in cases())
    assert per_folder == {"singer-sdk": 20, "target-s3": 3, "target-postgres": 38}


@every_format
@pytest.mark.parametrize(("path", "counts"), GOOD)
def test_good_stream_is_stored_value_by_value(s3_target, bucket, path, counts, format):
    messages = path.read_bytes()
    run = s3_target.load(messages, format, prefix="corpus")
    assert_stored(bucket, run, messages, format)
    for stream, count in (counts or {}).items():
        assert len(bucket.rows(stream)) == count


@every_format
@pytest.mark.parametrize("path", BAD)
def test_bad_stream_fails_and_stores_nothing(s3_target, bucket, path, format):
    messages = path.read_bytes()
    line, words = FAILURES[path.name]
    stream = json.loads(messages.splitlines()[line - 1])["stream"]
    run = s3_target.run(messages, format)
    run.assert_failed(stream, *words, line=line)
    assert (run.stdout, bucket.list()) == ("", [])
