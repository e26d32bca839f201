import io

import pytest
from PIL import Image

from models.art.draw import draw_file
from models.errors import PictureError

PAGE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">{}</svg>'


@pytest.mark.parametrize(("trim", "size"), [(False, (800, 800)), (True, (800, 400))])
def test_a_small_drawing_is_cut_out_of_its_page(tmp_path, trim, size):
    (tmp_path / "a.svg").write_text(PAGE.format('<rect x="10" y="10" width="40" height="20" fill="red"/>'))
    assert Image.open(io.BytesIO(draw_file(tmp_path / "a.svg", 800, trim=trim).data)).size == size


def test_a_blank_drawing_is_refused(tmp_path):
    (tmp_path / "a.svg").write_text(PAGE.format(""))
    with pytest.raises(PictureError, match="blank"):
        draw_file(tmp_path / "a.svg", 800, trim=True)
