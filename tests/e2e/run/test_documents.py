"""What `validate` and `explain` make of a pipeline document. Nothing here connects."""

import json
import re
from pathlib import Path

import pytest

from tests.support.gojjam import SINKS, SOURCES
from tests.support.loader import DOCUMENT, PRAMEN

TEXT = """\
apiVersion: pramen.dev/v1alpha1
kind: Pipeline
metadata:
  name: orders
spec:
  source:
    type: object_store
    url: s3://lake/orders/  # café
    format: { type: parquet }
  transforms:
    - id: shape
      type: sql
      query: |-
        SELECT id
        FROM input
  sink:
    type: postgres
    target: shop.orders
"""
EXPLAINED = """\
pipeline: orders
  source: object_store s3://lake/orders/ (parquet)
  transform shape: sql
  sink sink: postgres shop.orders (mode Append, from shape, dsn from $PRAMEN_POSTGRES_DSN)
  runtime: target batch 8388608 B, max inflight 268435456 B, checkpoint disabled
"""
SECRET = "hunter2"


def step(id, **fields):
    return {"id": id, "type": "sql", "query": "FROM input", **fields}


def table(id, **fields):
    return {"id": id, "type": "postgres", "target": f"public.{id}", **fields}


def explained(offline, document):
    run = offline.sakia("explain", document, "--json")
    run.assert_succeeded()
    return json.loads(run.stdout)


def test_validate_and_explain_print_pramens_lines(offline):
    offline.write(DOCUMENT, TEXT)
    valid = "OK: `orders` is a valid pramen.dev/v1alpha1 pipeline\n"
    assert offline.sakia("validate", DOCUMENT).stdout == valid
    assert offline.sakia("explain", DOCUMENT).stdout == EXPLAINED


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        f"\ufeff{TEXT}".encode("utf-16-be"),
        f"# A title\n\n---\n{TEXT}\n\n---\n".encode(),
        TEXT.rstrip().encode(),
        TEXT.replace("type: postgres", "<<: [{type: postgres, target: x.y}]").encode(),
        TEXT.replace("type: postgres", "type: postgres\n    mode:\n    keys: []").encode(),
    ],
    ids=["bom", "crlf", "cr", "utf16", "utf16be", "markers", "no-end", "merge", "nulls"],
)
def test_however_it_was_saved_it_means_the_same(offline, saved):
    assert explained(offline, offline.write("saved.yaml", saved)) == explained(
        offline, offline.write(DOCUMENT, TEXT)
    )


ALIASES = "a0: &a0 [x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 8)}]\n" for n in range(1, 30)
)
BAD_FILES = {
    "empty": ("", "apiVersion: is required"),
    "latin1": (TEXT.encode("latin-1"), "line 8 is not text in UTF-8"),
    "tab": (TEXT.replace("  name:", "\tname:"), "line 4"),
    "repeated": (TEXT + "    target: shop.other\n", "line 19: invalid YAML: the key `target`"),
    "two documents": (TEXT + "---\n" + TEXT, "second document"),
    "open quote": (TEXT.replace("shop.orders", '"shop.orders'), "invalid YAML"),
    "comma": (",", "stray comma"),
    "list": ("- a\n", "expected `key: value` pairs"),
    "large": (TEXT + "#" * 2**20, "limit of 1 MiB"),
    "deep": ("a: " + "[" * 100_000, "invalid YAML"),
    "nested": ("a: " + "[" * 70 + "]" * 70, "over 64 levels"),
    "wide": ("a: [" + "x," * 10_001 + "]", "over 10000 keys or items"),
    "aliases": (ALIASES, "over 32 MiB"),
    "self alias": ("a: &a [*a]", "alias inside its anchor"),
    "star": (f"a: *{SECRET}", "anchor is not defined"),
    "tag": (f"a: !{SECRET}", "quote text that starts with `!`"),
    "typo": (TEXT.replace("query", "qurey"), "line 13: spec.transforms[0].qurey: unknown key"),
    "gojjam": ("sources: []", "name the project's folder"),
}


@pytest.mark.parametrize(("content", "message"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_is_refused_with_its_cause(offline, content, message):
    run = offline.sakia("validate", offline.write(DOCUMENT, content))
    run.assert_refused(f"sakia: {DOCUMENT}", message)
    assert SECRET not in run.stderr


def test_a_missing_file_exits_1(offline):
    offline.sakia("run", "absent.yaml").assert_failed("cannot read absent.yaml", "No such file")


EU = {"residency": {"allowedLocations": ["eu"], "allowedSchemes": ["S3"]}}
OBJECTS = {"type": "object_store", "url": "out/", "format": {"type": "csv"}}
BROKEN = [
    ({"version": "sakia/v2"}, "apiVersion: expected one of: sakia/v1, pramen.dev/v1alpha1"),
    *(({"name": name}, "metadata.name") for name in ("Orders", "-a", "a" * 64, "")),
    ({"source": {"url": " "}}, "spec.source.url: must not be blank"),
    ({"source": {"url": None}}, "spec.source.url: is required"),
    ({"source": {"url": "https://example.com/a"}}, "spec.source.url: must be a path"),
    ({"source": {"url": f"s3://key:{SECRET}/x@lake/"}}, "must hold no password"),
    ({"source": {"url": f"az://lake/in?sv=1&sig={SECRET}"}}, "must hold no password"),
    ({"source": {"columns": {"id": "huge"}}}, "spec.source.columns.id: must be one of"),
    ({"source": {"columns": {"id": "decimal(2,3)"}}}, "spec.source.columns.id"),
    ({"source": {"recursive": "maybe"}}, "expected true or false"),
    ({"format": "Parquet"}, "format.type: expected one of: parquet"),
    ({"format": {"type": "ndjson", "header": True}}, "format.header: unknown key"),
    ({"format": {"type": "csv", "delimiter": "||"}}, "one ASCII character"),
    ({"transforms": [step("a"), step("a")]}, "spec.transforms[1].id: `a` is the id of another"),
    ({"transforms": [step("source")]}, "`source` is the id of another"),
    ({"transforms": [step("a", **{"from": "b"})]}, "`b` is neither"),
    ({"transforms": [step("a", **{"from": "a"})]}, "`a` reads itself"),
    ({"transforms": [step("a", **{"from": "b"}), step("b")]}, "cycle"),
    ({"transforms": [step("a"), step("b", **{"from": "source"})]}, "nothing reads `a`"),
    ({"transforms": [step("a", query=" ")]}, "query: must not be blank"),
    ({"transforms": [step(f"s{n}") for n in range(300)]}, "over 256"),
    ({"transforms": [step("a")], "sinks": [table("a")]}, "spec.sinks[0].id"),
    ({"sinks": []}, "exactly one of `sink` and `sinks`"),
    (
        {"sinks": [table("a"), table("b", target="public.a", mode="overwrite")]},
        "`a` and `b` both write public.a",
    ),
    ({"sink": {"id": "mine"}}, "spec.sink.id: unknown key"),
    *(({"sink": {"target": name}}, "must be `schema.table`") for name in ("t", "a.b.c", " .t")),
    ({"sink": {"mode": "upsert"}}, "at least one key"),
    ({"sink": {"mode": "upsert", "keys": ["id", "id"]}}, "twice"),
    ({"sink": {"mode": "upsert", "keys": "id"}}, "expected a list"),
    ({"sink": {"keys": ["id"]}}, "spec.sink.keys: is for the mode `upsert` only"),
    ({"sink": {"dsnEnv": f"postgres://u:{SECRET}@h/d"}}, "the name of a variable"),
    ({"sink": {"type": "duckdb"}}, "spec.sink.path: is required"),
    ({"sink": {**OBJECTS, "mode": "upsert"}}, "cannot be upserted"),
    ({"sink": {**OBJECTS, "format": {"type": "csv", "compression": "snappy"}}}, "Parquet only"),
    ({"runtime": {"targetBatchBytes": 0}}, "at least 1"),
    ({"runtime": {"targetBatchBytes": "8MB"}}, "whole number"),
    ({"runtime": {"maxInflightBytes": 5}}, "at least targetBatchBytes"),
    ({"runtime": {"connections": 4}}, "needs `commit: object`"),
    ({"runtime": {"commit": "object"}, "sink": {"mode": "overwrite"}}, "cannot overwrite"),
    ({"runtime": {"checkpoint": {"url": f"mysql://u:{SECRET}@h"}}}, "checkpoint.url"),
    ({"runtime": {"checkpoint": {"url": f"host=h password={SECRET}"}}}, "checkpoint.url"),
    ({"runtime": {"residency": {"allowedLocations": []}}}, "must not be empty"),
    ({"runtime": EU, "source": {"url": "s3://lake/"}}, "spec.source.location"),
    ({"runtime": EU, "source": {"url": "gs://lake/", "location": "eu"}}, "allowedSchemes"),
    ({"runtime": EU, "sink": {**OBJECTS, "url": "s3://lake/"}}, "spec.sink.location"),
    (
        {"runtime": EU, "models": {"m": {"provider": "p", "model": "m", "region": "EU"}}},
        "spec.models.m.region",
    ),
    ({"query": "SELEC 1"}, "syntax error"),
]


@pytest.mark.parametrize(("changes", "message"), BROKEN, ids=[message for _, message in BROKEN])
def test_a_broken_rule_is_named(offline, changes, message):
    run = offline.sakia("validate", offline.document(**changes))
    run.assert_refused(message)
    assert SECRET not in run.stderr


def test_what_sakia_does_not_run_is_refused_by_name_and_all_at_once(offline):
    kinds = ["ai.extract", "ai.classify", "ai.generate", "wasm"]
    steps = [{"id": f"s{n}", "type": kind, "model": "m"} for n, kind in enumerate(kinds)]
    offline.document(transforms=steps, sinks=[{"id": "out", "type": "flightSql", "endpoint": "e"}])
    run = offline.run()
    run.assert_refused(f"sakia: {DOCUMENT} has 5 validation issue(s):")
    for n, kind in enumerate(kinds):
        run.assert_refused(f"  - spec.transforms[{n}].type: ", f"`s{n}`", f"`{kind}`")
    run.assert_refused("  - spec.sinks[0].type: ", "`out`", "`flightSql`")


@pytest.mark.parametrize(
    "url",
    [
        "S3://lake/in/",
        "gs://lake/in/",
        "abfss://lake@account.dfs.core.windows.net/in",
        "https://account.blob.core.windows.net/lake/in",
        "file:///data/in",
    ],
)
def test_each_kind_of_url_is_kept_as_written(offline, url):
    document = offline.document(source={"url": url})
    assert explained(offline, document)["spec"]["source"]["url"] == url


def test_explain_json_is_the_same_pipeline_with_its_defaults(offline):
    models = {"m": {"provider": "p", "model": "m", "batch": {"roleArn": "r", "s3": "s3://b"}}}
    document = offline.document(
        version=PRAMEN,
        format={"type": "parquet", "ignored": True},
        source={"url": "s3://lake/", "location": "eu", "columns": {"n": "NUMERIC(10, 2)"}},
        transforms=[step("late", **{"from": "early"}), step("early", **{"from": "source"})],
        sinks=[
            table("a", mode="upsert", keys=["x", "y"], **{"from": "late"}),
            {"id": "b", **OBJECTS},
            {"id": "c", "type": "duckdb", "path": "w.duckdb", "target": "t"},
            {"id": "d", "type": "terminal"},
        ],
        runtime={**EU, "wasmOciAllowlist": ["x"], "checkpoint": {"url": "state"}},
        models=models,
    )
    filled = explained(offline, document)
    spec = filled["spec"]
    assert [transform["id"] for transform in spec["transforms"]] == ["early", "late"]
    assert [sink["from"] for sink in spec["sinks"]] == ["late", "early", "early", "early"]
    assert spec["sinks"][2]["target"] == "main.t"
    assert spec["source"]["recursive"] is False
    assert spec["source"]["columns"] == {"n": "decimal(38,2)"}
    assert (spec["models"], spec["runtime"]["residency"]) == (models, EU["residency"])
    assert explained(offline, offline.write("again.json", filled)) == filled
    assert "(mode Upsert on [x, y], from late," in offline.sakia("explain", document).stdout


def test_the_manuals_examples_are_valid(offline):
    manual = (Path(__file__).parents[3] / "docs/pipelines.md").read_text()
    document, sources, sinks = re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL)
    offline.sakia("validate", offline.write(DOCUMENT, document)).assert_succeeded()
    offline.write(SOURCES, sources)
    offline.write(SINKS, sinks)
    offline.write("ingest/orders.sql", "FROM orders_raw")
    assert "Gojjam project" in offline.sakia("validate").stdout
