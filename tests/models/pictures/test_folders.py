from models.pictures.folders import picture_files
from tests.fixtures.pictures import saved, scene


def test_pictures_are_found_by_their_bytes_and_strays_are_skipped(tmp_path):
    folder, picture = tmp_path / "mes chats é", saved(scene((8, 8)))
    files = {
        "b/no-extension": picture,
        "a (1).JPG": picture,
        "art.SVG": b"<svg/>",
        "notes.png": b"not a picture",
        "notes.txt": b"not a picture",
        "empty.jpg": b"",
        "._a.jpg": picture,
        ".thumbnails/a.png": picture,
        "__MACOSX/a.png": picture,
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    assert picture_files(folder) == [folder / "a (1).JPG", folder / "b/no-extension"]
    assert picture_files(folder, svg=True) == [folder / "a (1).JPG", folder / "art.SVG", folder / "b/no-extension"]
    assert set(picture_files(folder, damaged=True)) - set(picture_files(folder)) == {
        folder / "notes.png",
        folder / "empty.jpg",
    }
    assert picture_files(folder / "missing") == []


def test_every_form_is_found(forms):
    assert picture_files(forms.same[0].parent) == forms.same
