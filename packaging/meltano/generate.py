"""Turns `target-s3 --about --format json`, on stdin, into a Meltano plugin definition."""

import json
import sys
from collections.abc import Iterator
from typing import Any

import yaml

HEADER = """\
# For `meltano add --from-ref target-s3.yml target-s3`, with the wheel in the project's wheels/.
# `make format` generates this file from `target-s3 --about`.
"""

# Meltano's schema refuses any other for a loader.
MELTANO_CAPABILITIES = {"about", "activate-version", "batch", "schema-flattening", "stream-maps"}


def describe(name: str, schema: Any) -> dict[str, Any]:
    kind = schema["type"][0]
    # Meltano 4.2 crashes on a `decimal` in a variable. A fraction in meltano.yml still passes.
    setting: dict[str, Any] = {"name": name, "kind": "integer" if kind == "number" else kind}
    if "enum" in schema:
        setting["kind"] = "options"
        setting["options"] = [{"label": choice, "value": choice} for choice in schema["enum"]]
    if schema.get("secret"):
        setting["sensitive"] = True
    # Meltano would pass a `value` on as if the user had set it, and it would then beat another
    # setting that they did set: max_batch_size beats batch_size_rows.
    default = f"Default: {json.dumps(schema['default'])}." if "default" in schema else ""
    if description := f"{schema.get('description', '')} {default}".strip():
        setting["description"] = description
    return setting


def settings(schema: Any, path: str = "") -> Iterator[dict[str, Any]]:
    """Meltano names a nested setting by its dotted path."""
    for name, member in schema["properties"].items():
        if "properties" in member:
            yield from settings(member, f"{path}{name}.")
        else:
            yield describe(path + name, member)


def required(schema: Any, path: str = "") -> Iterator[str]:
    for name in schema.get("required", []):
        yield from list(required(schema["properties"][name], f"{path}{name}.")) or [path + name]


def definition(about: Any) -> dict[str, Any]:
    wheel = f"sakia=={about['version']}"
    return {
        "name": about["name"],
        "namespace": about["name"].replace("-", "_"),
        "variant": "sakia",
        "description": about["description"],
        "pip_url": f"--no-index --find-links ${{MELTANO_PROJECT_ROOT}}/wheels {wheel}",
        "executable": about["name"],
        "capabilities": [name for name in about["capabilities"] if name in MELTANO_CAPABILITIES],
        "settings_group_validation": [list(required(about["settings"]))],
        "settings": list(settings(about["settings"])),
    }


if __name__ == "__main__":
    text = yaml.safe_dump(definition(json.load(sys.stdin)), sort_keys=False, width=100)
    sys.stdout.write(HEADER + text)
