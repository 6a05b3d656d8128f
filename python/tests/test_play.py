import pickle

import pytest

import grundy
from grundy import Game


def test_following_the_hints_wins():
    round = Game("kayles").play(12, 7)
    while not round.winner:
        assert round.favoured == "human"
        round = pickle.loads(pickle.dumps(round)).move(round.hint().move)
    assert round.winner == "human"
    with pytest.raises(grundy.InputError, match="over"):
        round.hint()


def test_an_illegal_move_is_refused_and_a_slip_is_punished():
    start = Game("take 1..3").play(9)
    with pytest.raises(grundy.InputError):
        start.move(2)
    assert (start.move(7).positions, start.move("take 2").favoured) == ([4], "engine")
    assert Game("wythoff").play((3, 6), engine_first=True).positions == [(3, 5)]


def test_an_explanation_is_text_and_escaped_html():
    explanation = Game("take 1..n/2").solve(10**18, 5, explain=True).explanation
    assert "binary" in str(explanation) and "Proved." in str(explanation)
    assert "->" not in explanation._repr_html_()


def test_mancala_by_hand():
    assert grundy.mancala.sow(4, [3]) == [1, 2, 0]
    with pytest.raises(grundy.InputError):
        grundy.mancala.sow(4, [2])
