"""What each workload holds. After changing one, delete its files in .cache/bench."""

from dataclasses import dataclass, replace

from bench.workloads.prose import prose
from bench.workloads.values import (
    Kind,
    boolean,
    code,
    date_time,
    decimal,
    double,
    integer,
    label,
    list_of,
    loose_object_of,
    nullable,
    object_of,
    random_uuid,
    serial,
)


@dataclass(frozen=True)
class Workload:
    """Streams that share one shape of record, whose key property is `id`."""

    name: str
    streams: list[str]
    record: Kind
    records_per_state: int
    # It has `--records` over this many records.
    divisor: int = 1
    # Whether the SCHEMA spells each list of types as `anyOf`.
    any_of: bool = False


COUNTRY = label("US", "DE", "GB", "FR", "BR", "JP", "IN", "CA", "ES", "PL", "MX", "SE")
STATUS = label("delivered", "shipped", "paid", "pending", "cancelled", "refunded")

ORDER = {
    "id": serial(),
    "uuid": random_uuid(),
    "customer_id": nullable(integer(500_000)),
    "cart_id": nullable(random_uuid(), 0.85),
    "store": nullable(integer(300)),
    "quantity": nullable(integer(12)),
    "points": nullable(integer(2000), 0.5),
    "status": nullable(STATUS),
    "country": nullable(COUNTRY),
    "city": nullable(label("Austin", "Berlin", "Leeds", "São Paulo", "Kraków", "Lyon"), 0.1),
    "currency": nullable(label("USD", "EUR", "GBP", "BRL", "JPY")),
    "channel": nullable(label("web", "ios", "android", "store")),
    "sku": nullable(code("A-{:04d}", 5000)),
    "coupon": nullable(code("SAVE{}", 50), 0.9),
    "note": nullable(prose(0, 19, ascii_only=False), 0.15),
    "latitude": nullable(double(-60, 70, places=4), 0.1),
    "longitude": nullable(double(-180, 180, places=4), 0.1),
    "score": nullable(double(0, 1)),
    "total": nullable(decimal(2000, places=2)),
    "tax": nullable(decimal(40, places=4), 0.2),
    "created_at": nullable(date_time(20, "seconds", zone="Z")),
    "updated_at": nullable(date_time(3600, "microseconds")),
    "paid_at": nullable(date_time(600, "milliseconds", zone="Z"), 0.4),
    "is_gift": nullable(boolean(0.1)),
    "is_new": nullable(boolean(0.4), 0.05),
}

WIDE = Workload("wide", ["orders"], object_of(**ORDER), records_per_state=10_000)

NESTED = Workload(
    name="nested",
    streams=["reviews"],
    record=object_of(
        id=serial(),
        at=nullable(date_time(20, "seconds", zone="Z")),
        body=nullable(prose(5, 52, ascii_only=True), 0.02),
        author=nullable(
            object_of(
                id=nullable(integer(500_000)),
                name=nullable(prose(1, 2, ascii_only=True), 0.05),
                country=nullable(COUNTRY),
            ),
            0.03,
        ),
        tags=nullable(
            list_of(label("price", "quality", "delivery", "size", "support", "gift"), 4), 0.05
        ),
        items=nullable(
            list_of(
                object_of(
                    sku=nullable(code("A-{:04d}", 5000)),
                    qty=nullable(integer(12)),
                    price=nullable(decimal(500, places=2), 0.05),
                ),
                3,
            )
        ),
    ),
    records_per_state=10_000,
)

MANY = Workload(
    name="many",
    streams=[f"shop_{number:03d}_payments" for number in range(200)],
    record=object_of(
        id=serial(),
        user_id=nullable(integer(500_000)),
        status=nullable(STATUS),
        amount=nullable(decimal(2000, places=2), 0.05),
        updated_at=nullable(date_time(3600, "microseconds")),
    ),
    records_per_state=1000,
)


def _variant(name: str, record: Kind, divisor: int = 4) -> Workload:
    return replace(WIDE, name=name, record=record, divisor=divisor)


_KINDS = list(ORDER.values())[1:]
_SPARSE = {"id": serial()} | {f"field_{n}": _KINDS[n % len(_KINDS)] for n in range(499)}

SPACED = _variant("spaced", loose_object_of(ORDER, count=len(_KINDS), spaced=True, shuffled=False))

# Shapes that nothing was tuned to.
ODD_SHAPES = [
    SPACED,
    _variant("shuffled", loose_object_of(ORDER, count=len(_KINDS), spaced=False, shuffled=True)),
    _variant("sparse", loose_object_of(_SPARSE, count=24, spaced=False, shuffled=False)),
    replace(_variant("anyof", WIDE.record), any_of=True),
    _variant("large", object_of(id=serial(), body=prose(130_000, 170_000, ascii_only=True)), 6000),
]
TEN = _variant("ten", WIDE.record, 100_000)

# An eighth of these records break their schema.
MAX_QUANTITY = 8
_CAPPED = replace(ORDER["quantity"], schema=ORDER["quantity"].schema | {"maximum": MAX_QUANTITY})
FAULTY = _variant("faulty", object_of(**ORDER | {"quantity": _CAPPED}))

WORKLOADS = {workload.name: workload for workload in (WIDE, NESTED, MANY, TEN, FAULTY, *ODD_SHAPES)}
