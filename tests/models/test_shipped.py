import pytest

from models.encoder.weights import REVISION
from models.shipped import Manifest, checksums, shipped

FOLDERS = sorted(path for path in shipped("").iterdir() if path.is_dir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_manifest_tells_the_truth_of_its_files(folder):
    manifest = Manifest.read(folder)
    assert manifest.sha256 == checksums(folder)
    assert manifest.recipe.startswith("clipartbot-train recipe ")
    assert manifest.encoder in (None, REVISION)
    assert manifest.data
    assert manifest.licence


def test_all_trained_files_stay_under_30_megabytes():
    assert sum(path.stat().st_size for folder in FOLDERS for path in folder.iterdir()) < 30e6
