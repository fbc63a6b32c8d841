"""Settings that change records, and the same changes in SQL, by which the output is checked."""

from dataclasses import dataclass, field

from bench.workloads.shapes import MAX_QUANTITY


@dataclass(frozen=True, eq=False)
class Variation:
    name: str = ""
    settings: dict[str, object] = field(default_factory=dict)
    # Which of the input's records are stored.
    where: str = "true"
    # The type of each new column, and its value in terms of the input's columns.
    added: dict[str, tuple[str, str]] = field(default_factory=dict)
    removed: tuple[str, ...] = ()
    # The types of new columns whose values come from the clock. None of them may be null.
    stamped: dict[str, str] = field(default_factory=dict)
    # Whether the records that `where` leaves out go to the rejects.
    rejects_rest: bool = False
    # Text that the key of a row's object contains, in terms of the row's columns.
    in_key: str = "''"


PLAIN = Variation()

MAPPED = Variation(
    "mapped",
    {
        "stream_maps": {
            "*": {
                "__filter__": "status != 'refunded'",
                "token": "md5(uuid)",
                "cents": "int(total * 100)",
            }
        }
    },
    where="status != 'refunded'",
    added={"token": ("VARCHAR", "md5(uuid)"), "cents": ("BIGINT", "total * 100")},
)

_FLATTENING: dict[str, object] = {"flattening_enabled": True, "flattening_max_depth": 1}
FLAT = Variation("flat", _FLATTENING)
FLAT_AUTHOR = Variation(
    "flat",
    _FLATTENING,
    added={
        "author__id": ("BIGINT", "author.id"),
        "author__name": ("VARCHAR", "author.name"),
        "author__country": ("VARCHAR", "author.country"),
    },
    removed=("author",),
)

SDC = Variation(
    "sdc",
    {"add_record_metadata": True},
    stamped={"_sdc_extracted_at": "TIMESTAMPTZ", "_sdc_batched_at": "TIMESTAMPTZ"},
)

PARTITIONED = Variation(
    "partitioned", {"partition_by_field": ["country"]}, in_key="'/country=' || country || '/'"
)

REJECTING = Variation(
    "rejects", {"on_invalid_record": "reject"}, f"quantity <= {MAX_QUANTITY}", rejects_rest=True
)
UNCHECKED = Variation("unchecked", {"validate_records": False})
