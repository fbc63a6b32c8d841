"""Which objects a source's URL selects, and what their paths add."""

import gzip
import os

import pytest

from tests.support.loader import DOCUMENT, numbered

LAKE = {
    "a.ndjson": 1,
    "é.ndjson": 2,
    "dt=1/b.ndjson": 3,
    "dt=2/deep/c.ndjson": 4,
    "notes.txt": 5,
    "_hidden/d.ndjson": 6,
    "_rejects/e.ndjson": 7,
}


def fill(loader, ids_by_name):
    for name, number in ids_by_name.items():
        loader.put(name, [{"id": number}])


def test_a_url_is_an_object_a_folder_or_a_pattern(any_loader):
    fill(any_loader, LAKE)
    any_loader.store.write("in2/other.ndjson", b'{"id": 8}')
    selected = {
        "/": [1, 2, 3, 4],
        "": [1, 2, 3, 4],
        "/a.ndjson": [1],
        "/notes.txt": [5],
        "/*.txt": [5],
        "/?.ndjson": [1, 2],
        "/dt=*/": [3, 4],
        "/dt=*/*.ndjson": [3],
        "/**/c.ndjson": [4],
        "/**.ndjson": [1, 2, 3, 4],
    }
    for tail, ids in selected.items():
        url = any_loader.url.rstrip("/") + tail
        any_loader.document(source={"url": url}, sink={"mode": "overwrite"})
        any_loader.load()
        assert any_loader.ids() == ids, url


def test_excluded_hidden_and_empty_objects_are_skipped_and_counted(loader):
    fill(loader, LAKE)
    loader.put("empty.ndjson", b"")
    loader.document(source={"exclude": ["deep", "?.ndjson.bak", "é*"]})
    assert loader.load("--json").summary["objects_skipped"] == 5
    assert loader.ids() == [1, 3]


@pytest.mark.parametrize("tail", ["missing.ndjson", "missing/x.ndjson"])
def test_a_missing_object_is_named(any_loader, tail):
    any_loader.put("a.ndjson", [{"id": 1}])
    any_loader.document(source={"url": any_loader.url + tail})
    any_loader.run().assert_failed(tail)


def test_c25_keys_that_look_alike_load_once_each(any_loader):
    fill(any_loader, {"a+b:c.ndjson": 1, "a b.ndjson": 2, "a%2Bb.ndjson": 3})
    any_loader.document(runtime={"checkpoint": True})
    any_loader.load()
    assert any_loader.load("--json").summary["status"] == "nothing_to_do"
    assert any_loader.ids() == [1, 2, 3]


def test_c26_an_earlier_key_of_the_same_second_is_new(loader):
    loader.document(runtime={"checkpoint": True})
    for number, name in enumerate(["b.ndjson", "a.ndjson"]):
        fill(loader, {name: number})
        os.utime(loader.workspace / "in" / name, (1000, 1000))
        loader.load()
    assert loader.ids() == [0, 1]


def test_every_spelling_of_a_folder_has_the_same_entries(loader):
    fill(loader, {"a.ndjson": 1})
    for url in ["in", "./in/", f"file://{loader.workspace}/in/", "in/*.ndjson", "in/a.ndjson"]:
        loader.document(source={"url": url}, runtime={"checkpoint": True})
        loader.load()
    assert loader.ids() == [1]


@pytest.mark.parametrize(("policy", "ids"), [("load", [1, 22]), ("skip", [1]), ("fail", [1])])
def test_a_changed_object_follows_the_policy(loader, policy, ids):
    loader.document(runtime={"checkpoint": {"onChanged": policy}})
    fill(loader, {"a.ndjson": 1})
    loader.load()
    fill(loader, {"a.ndjson": 22})
    if policy == "fail":
        loader.run().assert_failed("a.ndjson", "changed")
    else:
        assert loader.load("--json").summary["objects_changed"] == 1
    assert loader.ids() == ids


def test_path_columns(loader):
    fill(loader, {"c=a%2Fb+/n=7/x.ndjson": 1, "c=__HIVE_DEFAULT_PARTITION__/y.ndjson": 2})
    loader.put("id=9/z.ndjson.gz", gzip.compress(b'{"id": 3}'))
    loader.document(source={"pathColumns": True, "columns": {"n": "bigint"}})
    loader.load()
    assert loader.rows("id, c, n, _object") == [
        (1, "a/b+", 7, "c=a%2Fb+/n=7/x.ndjson"),
        (2, None, None, "c=__HIVE_DEFAULT_PARTITION__/y.ndjson"),
        (3, None, None, "id=9/z.ndjson.gz"),
    ]


def test_shards_split_the_objects_and_their_count_may_change(loader):
    fill(loader, {f"{number}.ndjson": number for number in range(30)})
    loader.document(runtime={"checkpoint": True})
    listed = [loader.load("--json", f"--shard={i}/3").summary["objects_listed"] for i in range(2)]
    assert all(listed)
    assert len(loader.ids()) == sum(listed) < 30
    for i in range(2):
        loader.load(f"--shard={i}/2")
    assert loader.ids() == list(range(30))


@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ({"sink": {"mode": "overwrite"}}, "overwrite"),
        ({"sink": {"mode": "upsert", "keys": ["id"]}}, "orderBy"),
        ({"query": "SELECT max(id) FROM input"}, "partialAggregates"),
    ],
)
def test_what_shards_cannot_do_is_refused(loader, changes, word):
    loader.put("a.ndjson", numbered(0, 2))
    loader.document(**changes)
    loader.sakia("run", DOCUMENT, "--shard=0/2").assert_refused("shard", word)
    assert not loader.has_table()
