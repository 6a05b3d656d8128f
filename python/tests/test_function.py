import gc
import itertools
import pickle
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import grundy
from grundy import Game


def kayles(n):
    return [[left, n - take - left] for take in (1, 2) for left in range(n - take + 1)]


def subtract(n):
    return (n - take for take in (1, 3, 4) if take <= n)


def node_kayles(graph):
    """Remove a vertex of a set of integers, with its neighbours."""
    return [graph - {vertex - 1, vertex, vertex + 1} for vertex in graph]


def test_a_function_agrees_with_its_rule():
    ours, theirs = Game.from_function(kayles), Game("kayles")
    assert np.array_equal(ours.table(100, start=3), theirs.table(100, start=3))
    assert ours.solve(12, [7], count_moves=True).winning_moves == theirs.solve(12, 7, count_moves=True).winning_moves
    assert ours.moves(2) == [[0, 1], [0, 0]]


def test_positions_may_be_any_hashable():
    game = Game.from_function(node_kayles)
    assert [game.value(frozenset(range(n))) for n in range(13)] == Game("dawsons-chess").table(12).tolist()
    assert game.solve(frozenset({1, 2, 3})).move.to == [frozenset()]
    with pytest.raises(TypeError, match="unhashable"):
        game.solve({1})


def test_numpy_integers_are_heaps():
    game = Game.from_function(lambda n: np.arange(max(n - 2, 0), n))
    assert game.solve(np.int64(10)).move.to == [9]


def test_a_search_is_not_bound_by_the_recursion_limit():
    assert Game.from_function(subtract).solve(50_000).evidence == "computed"


def test_laws_are_only_conjectured():
    game = Game.from_function(subtract)
    with pytest.warns(grundy.ConjectureWarning):
        law, solution = game.law(), game.solve(10**30, 12, guess=True)
        assert pickle.loads(pickle.dumps(law)).value(10**30) == game.value(10**30, guess=True) == solution.values[0]
        assert game.law(losing=True).formula == "n % 7 in {0, 2}"
    exact = Game("take {1, 3, 4}").solve(10**30, 12)
    assert (law.period, law.evidence, solution.evidence) == (7, "conjectured", "conjectured")
    assert (solution.values, solution.winner) == (exact.values, exact.winner)
    with pytest.raises(grundy.ConjectureError, match=f"the {exact.winner} player wins"):
        game.solve(10**30, 12)


def test_misere_play_agrees_with_the_rule():
    ours, theirs = Game.from_function(kayles, misere=True), Game("kayles", misere=True)
    assert ours.table(15).tolist() == theirs.table(15).tolist()
    for heaps in itertools.combinations_with_replacement(range(8), 2):
        mine, other = ours.solve(*heaps, count_moves=True), theirs.solve(*heaps, count_moves=True)
        assert (mine.winner, mine.winning_moves, mine.values) == (other.winner, other.winning_moves, None)
    assert pickle.loads(pickle.dumps(ours)).solve(1).winner == "second"
    assert ours.plot(15).png.startswith(b"\x89PNG")
    with pytest.raises(grundy.NoAnswerError, match="no values"):
        ours.value(3)


def test_misere_play_takes_any_position_and_has_a_law():
    path = Game.from_function(node_kayles, misere=True)
    outcomes = ["N" if path.solve(frozenset(range(n))).winner == "first" else "P" for n in range(13)]
    assert outcomes == Game("dawsons-chess", misere=True).table(12).tolist()
    with pytest.warns(grundy.ConjectureWarning):
        assert Game.from_function(subtract, misere=True).law().formula == "n % 7 in {1, 3}"


def test_an_exception_reaches_the_caller_whole():
    fault = KeyError("mine")

    def moves(n):
        yield n - 1
        raise fault

    with pytest.raises(KeyError) as caught:
        Game.from_function(moves).solve(3)
    assert caught.value is fault
    assert traceback.extract_tb(fault.__traceback__)[-1].name == "moves"


def test_cycles_and_endless_play():
    with pytest.raises(grundy.InputError, match="'a' -> 'b' -> 'a'"):
        Game.from_function({"start": ["a"], "a": ["b"], "b": ["a"]}.get).solve("start")
    with pytest.raises(grundy.OutOfTimeError, match="deep at -"):
        Game.from_function(lambda n: [n - 1]).table(3, time=0.1)
    with pytest.raises(grundy.OutOfTimeError):
        Game.from_function(lambda word: itertools.repeat([])).solve("x", time=0.1)


@pytest.mark.parametrize("result", [None, 3, "word"])
def test_a_function_must_give_moves(result):
    with pytest.raises(TypeError, match="return or yield moves"):
        Game.from_function(lambda position: result).solve("x")


def test_a_game_pickles_and_may_be_shared_by_threads():
    game = pickle.loads(pickle.dumps(Game.from_function(kayles)))
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(game.value, range(150, 156))) == Game("kayles").table(155, start=150).tolist()


def test_a_game_of_a_method_is_collected():
    class Board:
        def moves(self, n):
            return range(n)

    board = Board()
    board.game = Game.from_function(board.moves)
    assert board.game.value(4) == 4
    alive = weakref.ref(board)
    del board
    gc.collect()
    assert alive() is None
