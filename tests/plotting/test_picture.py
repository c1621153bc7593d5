import io

import pytest
from PIL import Image

from rlgrade.plotting.picture import Drawing, save_pictures


@pytest.mark.parametrize("kind", ["png", "gif"])
def test_a_picture_that_nobody_edited_is_replaced(kind, tmp_path):
    for width in (1, 2):
        data = io.BytesIO()
        Image.new("P", (width, 1)).save(data, kind)
        (file,) = save_pictures(Drawing("mine", {kind: data.getvalue()}), tmp_path)
    with Image.open(file) as saved:
        assert (file.name, saved.width) == (f"mine.{kind}", 2)
