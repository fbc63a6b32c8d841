"""`stream_maps`: filters, aliases, copies, globs and changed properties."""

import hashlib
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pytest

from tests.support.exact_json import Raw
from tests.support.formats import every_format
from tests.support.messages import (
    DATE_TIME,
    INTEGER,
    MONEY,
    STRING,
    activate_version,
    bare_schema,
    object_of,
    record,
    records,
    schema,
    state,
)

SECRET = "ada@example.com"
PEOPLE = [
    schema({"name": STRING, "email": STRING}),
    record({"id": 1, "name": "Ada", "email": SECRET}),
    record({"id": 2, "name": "Bo", "email": "bo@example.com"}),
    state("done"),
]


def streams_of(*names):
    return [m for name in names for m in (schema(stream=name), *records(1, stream=name))]


def folders(store):
    return sorted({key.split("/")[0] for key in store.list()})


def mapped(target, entry, messages=PEOPLE, format="jsonl", **settings):
    target.load(messages, format, stream_maps={"orders": entry}, **settings)
    return target.store.rows()


@every_format
def test_filter_removal_and_new_property(target, format):
    entry = {"__filter__": "id > 1", "email": None, "loud": "name.upper()"}
    (row,) = mapped(target, entry, format=format)
    assert list(row) == ["id", "name", "loud"]
    assert (int(row["id"]), row["name"], row["loud"]) == (2, "Bo", "BO")


@pytest.mark.parametrize("removed", [["a"], ["b"], ["c"], ["a", "c"], ["b", "c"], ["a", "b", "c"]])
def test_removing_any_place_leaves_valid_json(target, removed):
    members = {"a": [1], "b": {"x": "y"}, "c": "z"}
    messages = [bare_schema({}), record(members)]
    kept = {name: value for name, value in members.items() if name not in removed}
    assert mapped(target, dict.fromkeys(removed, "__NULL__"), messages) == [kept]


def test_every_expression_sees_the_original_record(target):
    rows = mapped(target, {"name": "email", "email": "name"})
    assert rows[0] == {"id": 1, "name": SECRET, "email": "Ada"}


def test_self_config_and_stream_names(target, folder):
    entry = {
        "__alias__": "people",
        "name": "self + config['mark']",
        "path": "__original_stream_name__ + '>' + __stream_name__",
    }
    target.load(PEOPLE, stream_maps={"orders": entry}, stream_map_config={"mark": "!"})
    assert [folder.rows("people")[0][name] for name in ("name", "path")] == [
        "Ada!",
        "orders>people",
    ]


@pytest.mark.parametrize("drop", [None, "__NULL__"])
def test_dropped_stream_writes_nothing_and_state_flows(target, folder, drop):
    run = target.load([*PEOPLE, activate_version(1)], stream_maps={"orders": drop})
    assert (folder.list(), run.states) == ([], ["done"])


def test_top_level_else_drops_streams_without_an_entry(target, folder):
    target.load(streams_of("a", "b", "c"), stream_maps={"b": {}, "__else__": None})
    assert folders(folder) == ["b"]


def test_t8_globs_apply_and_the_last_match_wins_whole(target, folder):
    maps = {"[a-b]*": {"x": "'first'"}, "a?": {"y": "'second'"}, "[!ab]": None}
    target.load(streams_of("a1", "b1", "A1", "c"), stream_maps=maps)
    assert folders(folder) == ["A1", "a1", "b1"]
    assert [folder.rows(name) for name in ("a1", "b1", "A1")] == [
        [{"id": 1, "y": "second"}],
        [{"id": 1, "x": "first"}],
        [{"id": 1}],
    ]


def test_a_question_mark_is_one_letter_of_any_alphabet(target, folder):
    target.load(streams_of("café", "tea"), stream_maps={"caf?": None})
    assert folders(folder) == ["tea"]


def test_source_makes_a_copy_beside_the_original(target, folder):
    maps = {"names": {"__source__": "ord*", "__filter__": "id == 1", "email": None}}
    target.load(PEOPLE, stream_maps=maps)
    assert folder.rows("names") == [{"id": 1, "name": "Ada"}]
    assert folder.ids() == [1, 2]


def test_copy_flows_though_its_source_is_dropped(target, folder):
    maps = {"orders": None, "k": {"__source__": "orders", "__alias__": "copy"}}
    target.load(PEOPLE, stream_maps=maps)
    assert (folders(folder), folder.ids("copy")) == (["copy"], [1, 2])


@pytest.mark.parametrize(
    ("alias", "name"),
    [("new-name", "new-name"), ("'quoted'", "quoted"), ("__stream_name__ + '_v2'", "orders_v2")],
)
def test_t27_alias_renames_the_stream(target, folder, alias, name):
    target.load(PEOPLE, stream_maps={"*": {"__alias__": alias}})
    assert (folders(folder), folder.ids(name)) == ([name], [1, 2])


@pytest.mark.parametrize("raw", [False, True])
def test_streams_that_share_an_alias_lose_nothing(target, folder, raw):
    maps = {"*": {"__alias__": "all"}}
    target.load(
        streams_of("a", "b", "c"), stream_maps=maps, append_uuid=False, use_raw_stream_name=raw
    )
    assert b"".join(folder.content(key) for key in folder.list()) == b'{"id":1}\n' * 3


def test_t28_else_keeps_the_keys_first_with_their_schema(target, folder):
    messages = [schema({"name": STRING}), record({"name": "Ada", "extra": 1, "id": 1})]
    entry = {"who": "name", "__else__": None}
    assert mapped(target, entry, messages, "parquet") == [{"id": 1, "who": "Ada"}]
    assert folder.arrow_schema().types == [pa.int64(), pa.string()]
    assert folder.rejects() == []


def test_t28_removed_property_is_no_longer_required(target):
    messages = [schema({"name": STRING}, required=["id", "name"]), record({"id": 1, "name": "A"})]
    assert mapped(target, {"name": None}, messages) == [{"id": 1}]


def test_key_properties_can_be_replaced(target, folder):
    messages = [schema({"at": DATE_TIME}), record({"id": 7, "at": "never"})]
    mapped(target, {"id": None, "code": "str(id)", "__key_properties__": ["code"]}, messages)
    assert folder.rejects()[0]["key_properties"] == {"code": "7"}


def test_type_of_a_property_comes_from_its_expression(target, folder):
    entry = {
        "i": "int(id + 1)",
        "f": "float(id)",
        "b": "bool(id)",
        "d": "datetime.date(2030, 1, 2)",
        "t": "datetime.datetime(2030, 1, 2, 3)",
        "copy": "amount",
        "amount": "amount * 2",
        "whole": "record",
        "nothing": "None",
    }
    messages = [schema({"amount": MONEY}), record({"id": 1, "amount": Raw("1.10")})]
    assert mapped(target, entry, messages, "parquet") == [
        {
            "id": 1,
            "amount": Decimal("2.20"),
            "i": 2,
            "f": 1.0,
            "b": True,
            "d": date(2030, 1, 2),
            "t": datetime(2030, 1, 2, 3, tzinfo=UTC),
            "copy": Decimal("1.10"),
            "whole": {"id": 1, "amount": Decimal("1.10")},
            "nothing": None,
        }
    ]


def test_result_is_validated(target):
    target.run(PEOPLE, stream_maps={"orders": {"next": "id + 1"}}).assert_failed_at(2, "next")


def test_existing_schema_of_a_set_property_allows_null(target):
    messages = [schema({"n": {"type": "integer"}, "e": {"enum": [1]}}), record({"id": 1})]
    assert mapped(target, {"n": "None", "e": "None"}, messages) == [{"id": 1, "n": None, "e": None}]


def test_t30_literal_that_meets_a_decimal_is_a_decimal(target, folder):
    messages = [schema({"amt": {"type": "number"}}), record({"id": 1, "amt": Raw("1.10")})]
    mapped(target, {"__filter__": "amt == 1.1", "amt": "amt * 1.5"}, messages)
    assert folder.only_object() == b'{"id":1,"amt":1.650}\n'


def test_map_follows_a_change_of_schema(target, folder):
    messages = [
        *PEOPLE,
        schema({"email": STRING, "n": INTEGER}),
        record({"id": 3, "email": SECRET}),
    ]
    mapped(target, {"email": None}, messages, "csv")
    assert [list(batch[0]) for batch in folder.batches()] == [["id", "name"], ["id", "n"]]


@pytest.mark.parametrize(
    ("maps", "words"),
    [
        ({"orders": 5}, ["'orders'", "object"]),
        ({"__other__": None}, ["__other__"]),
        ({"unseen": {"x": 5}}, ["'unseen'", "'x'"]),
        ({"unseen": {"x": "id +"}}, ["'unseen'", "'x'", "column"]),
        ({"unseen": {"__filter__": "lambda: 1"}}, ["__filter__", "lambda"]),
        ({"unseen": {"__key_properties__": "id"}}, ["__key_properties__"]),
        ({"unseen": {"__else__": "keep"}}, ["__else__"]),
        ({"unseen": {"x": "fake.name()"}}, ["Faker"]),
    ],
)
def test_wrong_map_is_refused_before_any_input(target, maps, words):
    target.run([state(1)], stream_maps=maps).assert_refused("stream_maps", *words)


def test_t29_faker_config_alone_is_ignored(target, folder):
    assert target.load(PEOPLE, faker_config={"seed": 1}).logged("WARNING") == []


@pytest.mark.parametrize("entry", [{"id": None}, {"__key_properties__": ["id", "missing"]}])
def test_key_property_must_stay(target, entry):
    target.run(PEOPLE, stream_maps={"orders": entry}).assert_refused("key property")


def test_failed_expression_ends_the_run_even_if_records_may_be_rejected(target):
    maps = {"orders": {"x": "str(1 // (id - 2))"}}
    run = target.run(PEOPLE, stream_maps=maps, on_invalid_record="reject")
    run.assert_failed_at(3, "'x'")
    assert run.states == []


HIDING = {
    "removed": {"email": None},
    "hashed": {"email": "md5(email)"},
    "left out": {"__else__": None, "at": "at", "n": "n"},
    "failing": {"email": "int(email)"},
}


@every_format
@pytest.mark.parametrize("on_invalid_record", ["fail", "reject"])
@pytest.mark.parametrize("entry", HIDING.values(), ids=HIDING)
def test_hidden_value_appears_nowhere(target, folder, format, entry, on_invalid_record):
    messages = [
        schema({"at": DATE_TIME, "n": INTEGER}, keys=["id"]),
        record({"id": 1, "email": SECRET, "at": "never", "n": 1}),
        record({"id": 2, "email": SECRET, "at": None, "n": "wrong"}),
    ]
    target.environment["LOGLEVEL"] = "debug"
    run = target.run(
        messages,
        format,
        stream_maps={"*": entry},
        on_invalid_record=on_invalid_record,
        compression="none",
        max_batch_size=1,
    )
    assert "line" in run.stderr or len(folder.rejects()) == 2
    stored = b"".join(folder.content(key) for key in folder.list())
    assert SECRET not in run.stderr + run.stdout + stored.decode(errors="replace")


def test_hashed_key_is_hashed_in_rejects_and_folders(target, folder):
    messages = [
        schema({"email": STRING, "at": DATE_TIME}, keys=["email"]),
        record({"email": SECRET, "at": "never"}),
    ]
    mapped(target, {"email": "md5(email)"}, messages, partition_by_field=["email"])
    digest = hashlib.md5(SECRET.encode()).hexdigest()
    assert folder.rejects()[0]["key_properties"] == {"email": digest}
    assert f"/email={digest}/" in folder.data_keys()[0]


def test_removal_by_flat_name_hides_the_member_in_rejects_too(target, folder):
    messages = [
        schema({"user": object_of(email=STRING, age=INTEGER)}),
        record({"id": 1, "user": {"email": SECRET, "age": 5}}),
        record({"id": 2, "user": {"email": SECRET, "age": "five"}}),
    ]
    settings = {
        "flattening_enabled": True,
        "flattening_max_depth": 1,
        "on_invalid_record": "reject",
    }
    assert mapped(target, {"user__email": None}, messages, **settings) == [
        {"id": 1, "user__age": 5}
    ]
    assert folder.rejects()[0]["value"] == {"id": 2, "user__age": "five"}


@pytest.mark.parametrize(
    "user", [{"type": "object"}, {}, {"anyOf": [object_of(email=STRING)]}, {"type": "array"}]
)
def test_removal_by_flat_name_is_refused_where_the_object_stays_whole(target, user):
    maps = {"orders": {"user__email": None}}
    settings = {"flattening_enabled": True, "flattening_max_depth": 1, "stream_maps": maps}
    target.run([schema({"user": user})], **settings).assert_refused("user__email", "'user' whole")
