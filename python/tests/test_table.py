import gc
import pickle

import numpy as np
import pytest

import grundy
from grundy import Game


@pytest.mark.parametrize(("to", "dtype"), [(200, np.uint8), (300, np.uint16), (70_000, np.uint32)])
def test_a_table_is_the_engines_own_memory(to, dtype):
    table = Game("nim").table(to)
    gc.collect()
    assert type(table) is np.ndarray and table.dtype == dtype
    assert np.array_equal(pickle.loads(pickle.dumps(table)), np.arange(to + 1))
    while isinstance(table, np.ndarray):
        assert not table.flags.owndata
        table = table.base


@pytest.mark.parametrize("start", [5, 10**12, 2**63 - 2, 10**30])
def test_a_table_may_start_anywhere(start):
    assert Game("nim").table(start + 3, start=start).tolist() == list(range(start, start + 4))


def test_tuples_have_an_axis_for_each_coordinate():
    assert Game("wythoff").table(2).tolist() == [[0, 1, 2], [1, 2, 0], [2, 0, 1]]
    assert Game("moore", k=2).table(3, start=1, length=3).shape == (3, 3, 3)


def test_positions_with_no_number_are_masked():
    table = Game("take 1; legal if n != 1; win if n == 3").table(5)
    assert table.tolist() == [0, None, 0, 1, None, 0]
    assert (table.data[1], table.data[4]) == (grundy.ILLEGAL, grundy.WIN)


def test_outcomes_are_letters():
    assert "".join(Game("take 1..2", misere=True).table(4)) == "NPNNP"
    assert Game("take 1; legal if n != 1; win if n == 3").table(4, outcomes=True).tolist() == ["P", None, "P", "N", "N"]


def test_a_checkpoint_is_carried_on_from_and_never_anothers(tmp_path):
    path, game = tmp_path / "kayles.checkpoint", Game("kayles")
    game.table(300, checkpoint=path)
    summary = game.summary(1000, checkpoint=path, double_check=True)
    assert (summary.checksum, summary.max, summary.max_at, summary.rare["last"]) == ("A1CA0F39", 8, 27, 70)
    with pytest.raises(grundy.InputError, match="another game"):
        Game("nim").table(5, checkpoint=path)
