"""Top-level dates, times and date-times."""

from datetime import UTC, date, datetime, time

import pyarrow as pa
import pytest

from tests.support.formats import every_format, formats, text_formats
from tests.support.messages import (
    DATE,
    DATE_TIME,
    INTEGER,
    STRING,
    TIME,
    array_of,
    column,
    nullable,
    object_of,
    state,
)
from tests.support.model import instant

# Accepted spellings of a date-time, and the text that each becomes.
SPELLINGS = {
    "2024-03-05T06:07:08Z": "2024-03-05T06:07:08+00:00",
    "2024-03-05T06:07:08.000Z": "2024-03-05T06:07:08+00:00",
    "2024-03-05t06:07:08z": "2024-03-05T06:07:08+00:00",
    "2024-03-05T06:07:08.120+02:00": "2024-03-05T06:07:08.120000+02:00",
    "2024-03-05T06:07:08+0530": "2024-03-05T06:07:08+05:30",
    "2024-03-05T23:07:08-03:30": "2024-03-05T23:07:08-03:30",
    "2024-03-05T06:07+02": "2024-03-05T06:07:00+02:00",
    "2024-03-05T06:07:08": "2024-03-05T06:07:08",
    "2024-03-05 06:07:08": "2024-03-05T06:07:08",
    "20240305T060708": "2024-03-05T06:07:08",
    "2024-03-05": "2024-03-05T00:00:00",
    "Tue, 05 Mar 2024 06:07:08 GMT": "2024-03-05T06:07:08+00:00",
    "2024-03-05 06:07:08 UTC": "2024-03-05T06:07:08+00:00",
    "2024/03/05": "2024-03-05T00:00:00",
    "5 March 2024": "2024-03-05T00:00:00",
    "March 5, 2024": "2024-03-05T00:00:00",
    "03/05/2024": "2024-03-05T00:00:00",
    "2024/03/05 06:07:08": "2024-03-05T06:07:08",
    "5 March 2024 06:07": "2024-03-05T06:07:00",
    "March 5, 2024 06:07:08": "2024-03-05T06:07:08",
    "03/05/2024 06:07:08": "2024-03-05T06:07:08",
    "2024-02-29T00:00:00Z": "2024-02-29T00:00:00+00:00",
    "1969-12-31T23:59:59.999999Z": "1969-12-31T23:59:59.999999+00:00",
    "0001-01-01T00:00:00Z": "0001-01-01T00:00:00+00:00",
    "9999-12-31T23:59:59.999999Z": "9999-12-31T23:59:59.999999+00:00",
}

UNPARSEABLE = [
    pytest.param(
        DATE_TIME,
        [
            "0000-00-00 00:00:00",
            "",
            "2024-02-30T00:00:00Z",
            "2023-02-29T00:00:00Z",
            "2024-03-05T24:00:00",
            "2024-03-05T06:60:00",
            "2024-03-05T06:07:08Z and more",
            "10000-01-01T00:00:00",
            "1709618828",
            "infinity",
        ],
        id="date-time",
    ),
    pytest.param(
        DATE_TIME,
        ["13/04/2024", "March 2024", "5", "2024-03-05 06:07:08 EST", "2024-03-05 06:07:08 UTC+3"],
        id="T17-no guessing",
    ),
    pytest.param(DATE_TIME, ["12345678901234567890"], id="T18-twenty digits"),
    pytest.param(DATE, ["0000-00-00", "2024-02-30", "2024-03-05T06:07:08Z"], id="T18-date"),
    pytest.param(TIME, ["25:00:00", "06:61:00", "noon", ""], id="T18-time"),
]


def rejects_of(texts):
    return [(line, "item", text) for line, text in enumerate(texts, 2)]


@every_format
def test_date_time_spellings_are_normalised(target, folder, format):
    target.load(column(DATE_TIME, *SPELLINGS), format, datetime_error_treatment="error")
    expected = map(instant, SPELLINGS.values()) if format == "parquet" else SPELLINGS.values()
    assert list(zip(SPELLINGS, folder.items(), strict=True)) == list(
        zip(SPELLINGS, expected, strict=True)
    )
    assert folder.rejects() == []


@every_format
@pytest.mark.parametrize("declared", [DATE_TIME, DATE, TIME], ids=lambda d: d["format"])
def test_null_stays_null_under_max(target, folder, format, declared):
    target.load(column(declared, None), format, datetime_error_treatment="max")
    assert (folder.items(), folder.rejects()) == ([None], [])


@every_format
@pytest.mark.parametrize(("declared", "texts"), UNPARSEABLE)
def test_T15_unparseable_value_is_null_and_kept_in_rejects(target, folder, format, declared, texts):
    target.load(column(declared, *texts), format)
    assert folder.items() == [None] * len(texts)
    assert folder.rejected() == rejects_of(texts)


@every_format
@pytest.mark.parametrize(
    ("declared", "as_text", "in_parquet"),
    [
        (DATE_TIME, "9999-12-31 23:59:59.999999", datetime.max.replace(tzinfo=UTC)),
        (DATE, "9999-12-31 23:59:59.999999", date.max),
        (TIME, "23:59:59.999999", time.max),
    ],
    ids=["date-time", "date", "time"],
)
def test_C9_T15_max_writes_the_top_value(target, folder, format, declared, as_text, in_parquet):
    target.load(column(declared, "0000000000000917"), format, datetime_error_treatment="max")
    assert folder.items() == [in_parquet if format == "parquet" else as_text]
    assert folder.rejected() == rejects_of(["0000000000000917"])


def test_C9_null_writes_null(target, folder):
    target.load(column(DATE_TIME, "0000000000000917"), datetime_error_treatment="null")
    assert folder.items() == [None]


@every_format
def test_C9_error_names_stream_line_column_and_value(target, folder, format):
    messages = [*column(DATE_TIME, None, "0000000000000917"), state(2)]
    run = target.run(messages, format, datetime_error_treatment="error")
    run.assert_failed("'orders'", "item", "0000000000000917", line=3)
    assert (run.stdout, folder.list()) == ("", [])


def test_unparseable_value_is_replaced_even_where_null_is_not_declared(target, folder):
    strict = {"type": "string", "format": "date-time"}
    target.load(column(strict, "0000-00-00 00:00:00", required=["item"]))
    assert folder.items() == [None]


@text_formats
def test_T5_text_keeps_every_fraction_digit(target, folder, format):
    target.load(column(DATE_TIME, "2024-03-05T06:07:08.123456789Z"), format)
    assert (folder.items(), folder.rejects()) == (["2024-03-05T06:07:08.123456789+00:00"], [])


def test_T5_parquet_keeps_microseconds_and_rejects_note_a_cut_digit(target, folder):
    texts = [f"2024-03-05T06:07:08.{digits}Z" for digits in ("123456789", "9", "123456000")]
    target.load(column(DATE_TIME, *texts), "parquet")
    second = datetime(2024, 3, 5, 6, 7, 8, tzinfo=UTC)
    assert folder.items() == [second.replace(microsecond=n) for n in (123456, 900000, 123456)]
    assert folder.rejected() == rejects_of(texts[:1])


@text_formats
def test_leap_second_is_kept_in_text(target, folder, format):
    target.load(column(DATE_TIME, "2016-12-31T23:59:60Z"), format)
    assert (folder.items(), folder.rejects()) == (["2016-12-31T23:59:60+00:00"], [])


def test_leap_second_is_the_next_second_in_parquet(target, folder):
    target.load(column(DATE_TIME, "2016-12-31T23:59:60Z"), "parquet")
    assert folder.items() == [datetime(2017, 1, 1, tzinfo=UTC)]
    assert folder.rejected() == rejects_of(["2016-12-31T23:59:60Z"])


@every_format
def test_T16_T18_date_is_written_as_a_day(target, folder, format):
    texts = ["2024-03-05", "2024-03-05T00:00:00+00:00", "2024-03-05 00:00:00", "5 March 2024"]
    target.load(column(DATE, *texts), format)
    day = date(2024, 3, 5)
    assert folder.items() == [day if format == "parquet" else day.isoformat()] * len(texts)
    assert folder.rejects() == []


@text_formats
def test_T16_T18_time_is_written_as_it_came(target, folder, format):
    texts = ["06:07:08", "06:07:08.5", "06:07:08Z", "10:30:00+04:00", "06:07:08.123456789"]
    target.load(column(TIME, *texts), format)
    assert (folder.items(), folder.rejects()) == (texts, [])


def test_T18_parquet_time_takes_fractions_and_a_zero_offset(target, folder):
    target.load(column(TIME, "06:07:08.5", "06:07:08Z", "06:07:08+00:00"), "parquet")
    assert folder.items() == [time(6, 7, 8, 500000), time(6, 7, 8), time(6, 7, 8)]
    assert folder.rejects() == []


def test_C11_T18_parquet_time_is_utc_with_the_original_in_rejects(target, folder):
    texts = ["10:30:00+04:00", "01:00:00+04:00", "23:00:00-02:30", "06:07:08.1234567"]
    target.load(column(TIME, *texts), "parquet")
    assert folder.items() == [time(6, 30), time(21), time(1, 30), time(6, 7, 8, 123456)]
    assert folder.rejected() == rejects_of(texts)


@formats("jsonl", "csv", "parquet")
@pytest.mark.parametrize(
    "declared",
    [
        nullable("string", "integer", format="date-time"),
        {"anyOf": [DATE_TIME, STRING, INTEGER]},
    ],
    ids=["type list", "anyOf"],
)
def test_T19_union_with_a_date_time_keeps_other_values(target, folder, format, declared):
    messages = column(declared, "2024-03-05T06:07:08Z", "hello", 5)
    target.load(messages, format, datetime_error_treatment="error")
    expected = {
        "jsonl": ["2024-03-05T06:07:08+00:00", "hello", 5],
        "csv": ["2024-03-05T06:07:08+00:00", "hello", "5"],
        "parquet": ["2024-03-05T06:07:08Z", "hello", "5"],
    }
    assert (folder.items(), folder.rejects()) == (expected[format], [])
    if format == "parquet":
        assert folder.item_type() == pa.string()


def test_date_time_in_an_anyof_branch_is_parsed(target, folder):
    declared = {"anyOf": [{"type": "string", "format": "date-time"}, {"type": "null"}]}
    target.load(column(declared, "2024-03-05 06:07:08", "never"))
    assert folder.items() == ["2024-03-05T06:07:08", None]


def test_nested_dates_are_untouched(target, folder):
    value = {"at": "2024-03-05T06:07:08Z", "all": ["never"]}
    declared = object_of(at=DATE_TIME, all=array_of(DATE_TIME))
    target.load(column(declared, value), datetime_error_treatment="error")
    assert folder.items() == [value]
