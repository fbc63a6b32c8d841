"""Loading from Azurite, by each spelling of an Azure URL and from a Gojjam project."""

import pytest

from tests.support.azurite import ACCOUNT
from tests.support.loader import ndjson, numbered


@pytest.mark.parametrize(
    "url",
    [
        "az://{container}/in",
        "Azure://{container}/in/",
        "abfss://{container}@{account}.dfs.core.windows.net/in/a.ndjson",
        "https://{account}.blob.core.windows.net/{container}/in/*.ndjson",
    ],
)
def test_each_url_form_loads_once(loader, azurite, container, url):
    container.write("in/a.ndjson", ndjson(numbered(0, 3)))
    loader.environment |= azurite.environment()
    source = {"url": url.format(container=container.name, account=ACCOUNT)}
    loader.document(source=source, runtime={"checkpoint": True})
    assert [loader.load("--json").summary["objects_loaded"] for _ in range(2)] == [1, 0]
    assert loader.ids() == [0, 1, 2]


def test_url_of_another_account_than_the_connection_strings_is_refused(loader, azurite, container):
    loader.environment |= azurite.environment()
    loader.document(source={"url": f"abfs://{container.name}@other.dfs.core.windows.net/in/"})
    loader.run().assert_refused("different accounts")


def test_gojjam_source(project, azurite, container):
    container.write("in/a.json", b'[{"id": 1}, {"id": 2}]')
    source = {
        "name": "src",
        "type": "azure_blob_storage",
        "azure_blob_storage_connection_string": azurite.connection_string,
        "container_name": container.name,
        "root_folder": "in/",
    }
    project.sources(source)
    project.model("FROM src")
    project.load()
    assert project.ids() == [1, 2]
    assert azurite.key not in project.sakia("explain").stdout
