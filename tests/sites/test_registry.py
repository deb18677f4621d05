from pkgutil import resolve_name

import pytest

from splicewise import DataError, load_model
from splicewise.formats.model_file import load_arrays, save_arrays
from splicewise.sites.models.registry import ARCHITECTURES


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_an_architecture_is_listed_under_the_name_that_it_saves(name):
    assert resolve_name(ARCHITECTURES[name]).architecture == name


@pytest.mark.parametrize(("name", "architecture"), [("wmm", "tables"), ("context", "context")])
def test_a_saved_file_names_its_architecture(tmp_path, name, architecture):
    path = tmp_path / "model.npz"
    load_model(name).save(path)
    header, arrays = load_arrays(path, "sites")
    assert header["architecture"] == load_model(path).architecture == architecture

    save_arrays(path, "sites", header | {"architecture": "future"}, arrays)
    with pytest.raises(DataError, match="architecture 'future'; upgrade"):
        load_model(path)
