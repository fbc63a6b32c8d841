"""The example targets, built against an installed copy of the library."""

import json
import subprocess

import pyarrow as pa
import pytest

from tests.e2e.test_corpus import cases
from tests.support.build import ROOT
from tests.support.messages import STRING, column, state
from tests.support.target import BUILD

TOOLS = ROOT / ".cache" / "env"

# One worker builds them.
pytestmark = pytest.mark.xdist_group("examples")


@pytest.fixture(scope="module")
def examples():
    prefix, build = BUILD / "examples-test" / "prefix", BUILD / "examples-test" / "build"
    configure = [
        *("-S", ROOT / "examples" / "targets", "-B", build, "-G", "Ninja"),
        f"-DCMAKE_PREFIX_PATH={prefix};{TOOLS}",
        f"-DCMAKE_CXX_COMPILER={TOOLS}/bin/g++",
    ]
    for arguments in (["--install", BUILD, "--prefix", prefix], configure, ["--build", build]):
        done = subprocess.run([TOOLS / "bin" / "cmake", *arguments], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return build


def run_example(examples, target, name, messages, **settings):
    target.program = [str(examples / name)]
    path = str(target.store.path)
    config = target.file({"destination": path, "folder": path, **settings})
    return target.command("--config", config, stdin=messages)


def count_arrow(path):
    return pa.ipc.open_stream(path.read_bytes()).read_all().num_rows


def count_lines(path):
    return len([json.loads(line) for line in path.read_bytes().splitlines()])


SDK_CASES = [
    pytest.param(*case, id=case[0].stem) for case in cases() if "sdk" in case[0].parent.name
]


@pytest.mark.parametrize(("path", "loads", "counts"), SDK_CASES)
@pytest.mark.parametrize(
    ("name", "count"), [("target-arrow", count_arrow), ("target-routed", count_lines)]
)
def test_corpus(examples, target, name, count, path, loads, counts):
    run = run_example(examples, target, name, path.read_bytes(), route_by="none")
    assert (run.code == 0) == loads, run.stderr
    for stream, expected in counts.items() if loads else []:
        assert sum(map(count, (target.store.path / stream).glob("*"))) == expected


def test_records_are_routed_by_value_after_stream_maps(examples, target, folder):
    messages = [*column(STRING, "a", "b", "a"), state("done")]
    maps = {"orders": {"item": "item.upper()"}}
    run = run_example(
        examples, target, "target-routed", messages, route_by="item", stream_maps=maps
    )
    assert run.states == ["done"]
    assert {key: folder.read(key) for key in folder.list()} == {
        "orders/by=A.jsonl": b'{"id":1,"item":"A"}\n{"id":3,"item":"A"}\n',
        "orders/by=B.jsonl": b'{"id":2,"item":"B"}\n',
    }


def test_arrow_batches_are_typed_flattened_and_sized_by_the_settings(examples, target, folder):
    messages = column({"type": "object", "properties": {"a": STRING}}, {"a": "x"}, {"a": "y"})
    settings = {"flattening_enabled": True, "flattening_max_depth": 1, "batch_size_rows": 1}
    run_example(examples, target, "target-arrow", messages, **settings).assert_succeeded()
    batches = [pa.ipc.open_stream(folder.read(key)).read_all().to_pylist() for key in folder.list()]
    assert sorted(batches, key=str) == [[{"id": 1, "item__a": "x"}], [{"id": 2, "item__a": "y"}]]
