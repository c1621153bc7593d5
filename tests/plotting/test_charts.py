import numpy as np
import pytest

from rlgrade.plotting.charts import band, block_means, new_figure


def test_block_means_average_uneven_blocks_and_ignore_the_rest():
    middles, means = block_means([[1, 2, 4, 6, 99], [0, 0, 0, 3, 99]], [0, 1, 4])
    assert middles.tolist() == [1, 3]
    assert means.tolist() == [[1, 4], [0, 1]]


def test_a_band_is_two_standard_errors_around_the_mean():
    axes = new_figure("title").subplots()
    band(axes, [0, 1], [[1, 1], [3, 3]], "label")
    assert axes.lines[0].get_ydata().tolist() == [2, 2]
    assert np.unique(axes.collections[0].get_paths()[0].vertices[:, 1]) == pytest.approx([0, 4])
