"""The plugin definition, the example project, and the target called as Meltano calls a loader."""

import json
import subprocess
import sys
from string import Template

import pytest
import yaml

from tests.support.build import ROOT
from tests.support.messages import ONE_RECORD, encode, records, schema, state
from tests.support.stores import Folder
from tests.support.target import TARGET_S3, WAIT_TIMEOUT_SECONDS

PLUGIN = ROOT / "packaging" / "meltano"
EXAMPLE = ROOT / "examples" / "meltano"
DEFINITION = yaml.safe_load((PLUGIN / "target-s3.yml").read_text())
SETTINGS = {setting["name"]: setting for setting in DEFINITION["settings"]}


def dotted(config, path=""):
    """Nested settings by the names that Meltano gives them."""
    flat = {}
    for name, value in config.items():
        is_group = isinstance(value, dict) and path + name not in SETTINGS
        flat |= dotted(value, f"{path}{name}.") if is_group else {path + name: value}
    return flat


def variables(config):
    """Meltano exports each setting, and extras of its own, beside the file that it writes."""
    exported = {"TARGET_S3__DIALECT": "target_s3", "TARGET_S3__LOG_PARSER": "singer-sdk"}
    for name, value in dotted(config).items():
        assert name in SETTINGS
        text = value if isinstance(value, str) else json.dumps(value)
        exported[f"TARGET_S3_{name.replace('.', '_').upper()}"] = text
    return exported


def test_definition_is_generated_from_about(target):
    about = target.command("--about", "--format", "json").stdout
    generated = subprocess.check_output(
        [sys.executable, PLUGIN / "generate.py"], input=about.encode()
    )
    assert (PLUGIN / "target-s3.yml").read_bytes() == generated, "run `make format`"


def test_definition_hides_secrets_and_sets_no_values():
    sensitive = {name.rpartition(".")[2] for name in SETTINGS if SETTINGS[name].get("sensitive")}
    assert {"aws_secret_access_key", "aws_session_token"} < sensitive
    assert not any("value" in setting for setting in SETTINGS.values())
    assert DEFINITION["settings_group_validation"] == [["format.format_type"]]


@pytest.mark.parametrize("source", ["file", "ENV"])
def test_nested_settings_of_every_kind_arrive(s3_target, bucket, source):
    config = {
        **bucket.settings(),
        "format": {"format_type": "parquet", "format_parquet": {"get_schema_from_tap": True}},
        "append_date_to_prefix": False,
        "partition_by": ["tenant=a"],
        "max_batch_size": 2,
        "max_batch_age": 0.5,
        "stream_maps": {"orders": {"double": "int(id * 2)"}},
    }
    s3_target.environment |= variables(config)
    argument = s3_target.file(config) if source == "file" else source
    run = s3_target.command("--config", argument, stdin=[schema(), *records(1, 2, 3), state(3)])
    assert (run.code, run.states, run.logged("WARNING")) == (0, [3], [])
    assert [[row["double"] for row in batch] for batch in bucket.batches()] == [[2, 4], [6]]
    assert all(key.startswith("orders/tenant=a/orders") for key in bucket.list())


def test_state_comes_down_a_pipe_while_the_tap_still_runs(target, folder):
    """Meltano saves each line as it comes, so a line that waits in a buffer is a lost bookmark."""
    command = ["timeout", str(WAIT_TIMEOUT_SECONDS), *TARGET_S3]
    command += ["--config", target.config(max_batch_size=2)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=target.environment, bufsize=0, **pipes) as loader:
        loader.stdin.write(encode([schema()]))
        for last in (2, 4):
            bookmark = {"bookmarks": {"orders": {"id": last}}}
            loader.stdin.write(encode([*records(last - 1, last), state(bookmark)]))
            assert json.loads(loader.stdout.readline()) == bookmark
            assert folder.ids() == list(range(1, last + 1))
        loader.stdin.close()
        assert (loader.stdout.read(), loader.wait()) == (b"", 0)


def example_config(environment, root):
    text = Template((EXAMPLE / "meltano.yml").read_text()).substitute(MELTANO_PROJECT_ROOT=root)
    project = yaml.safe_load(text)
    (chosen,) = (entry for entry in project["environments"] if entry["name"] == environment)
    return (
        project["plugins"]["loaders"][0]["config"]
        | (chosen["config"]["plugins"]["loaders"][0]["config"])
    )


def test_example_project_loads_its_tap_into_a_folder(target):
    config = example_config("dev", target.workspace)
    target.environment |= variables(config)
    messages = subprocess.check_output([EXAMPLE / "tap-orders"])
    run = target.command("--config", target.file(config), stdin=messages)
    assert run.states[-1] == {"bookmarks": {"orders": {"id": 12}}}
    assert Folder(target.workspace / "output").ids() == list(range(1, 13))


def test_example_project_loads_into_a_bucket_in_production(s3_target, minio, bucket):
    config = example_config("prod", s3_target.workspace)
    config["cloud_provider"]["aws"]["aws_bucket"] = bucket.name
    s3_target.environment |= variables(config) | minio.environment()
    s3_target.command("--config", s3_target.file(config), stdin=ONE_RECORD).assert_succeeded()
    assert bucket.ids() == [1]
