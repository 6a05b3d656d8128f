import pickle
from fractions import Fraction

import numpy as np
import pytest

import grundy
from grundy import Copies, Game, Move

GUESSED = "take d for d in divisors(n) if d < n"


def test_a_winning_move_leaves_a_lost_sum():
    game = Game("n -> n/k .. n-1", k=3)
    solution = game.solve(10**18, 12345)
    assert (solution.winner, solution.evidence) == ("first", "proved")
    assert solution.value == solution.values[0] ^ solution.values[1]
    heaps = [10**18, 12345]
    heaps[solution.move.index : solution.move.heap] = solution.move.to
    assert game.solve(heaps).winner == "second"


def test_integers_pass_the_interpreters_limit_on_digits():
    huge = 7**20_000
    solution = Game("nim").solve(huge, 1)
    assert (solution.values, solution.move) == ([huge, 1], Move(1, huge, [1]))
    assert len(repr(solution)) > 16_000
    assert Game("nim").law().value(huge) == Game("take 1..k", k=huge).value(huge) == huge
    with pytest.raises(grundy.InputError, match="120000 digits"):
        Game("nim").solve(1 << 10**8)


@pytest.mark.parametrize(
    "parts", [[3, 4, 6], [[3, 4], 6], [np.array([3, 4, 6])], [np.uint8(3), np.array(4), "2*3"], [range(3, 5), 6]]
)
def test_a_sum_may_be_spelt_in_many_ways(parts):
    assert Game("nim").solve(*parts).values == [3, 4, 6]


@pytest.mark.parametrize("amounts", [{1, 2, 3}, [3, 1, 2], range(1, 4), np.arange(1, 4), "{1, 2, 3}"])
def test_so_may_a_set(amounts):
    assert Game("take S", S=amounts).value(10**18 + 3) == 3


def test_tuples_copies_and_fractions():
    assert Game("wythoff").solve((3, np.int64(6))).move.to == [(3, 5)]
    assert Game("chomp").moves((2,)) != []
    assert Game("nim").solve(Copies(7, 10**30 + 1), [Copies(1, 2)]).value == 7
    assert Game("n -> [n of 0] if n > 0").moves(10**9) == [[Copies(0, 10**9)]]
    assert Game("take 1..n*r", r=Fraction(1, 2)).table(9).tolist() == Game("take 1..n/2").table(9).tolist()


@pytest.mark.parametrize("position", [1e18, None, b"3", {3: 1}, iter([1])])
def test_what_is_no_position_is_refused(position):
    with pytest.raises(TypeError):
        Game("nim").solve(position)


def test_all_moves_and_preferences():
    solution = Game("kayles").solve(12, 7, all_moves=True, prefer="smallest")
    assert [move.to for move in solution.moves] == [[10], [3, 8], [4, 6], [5]]
    assert (solution.winning_moves, solution.move.to) == (4, [4, 6])


def test_errors_have_a_type_a_caret_and_a_cure_in_python():
    with pytest.raises(grundy.InputError, match=r"take 1..2n\n.*\^") as caught:
        Game("take 1..2n")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    with pytest.raises(ValueError, match="`k=3`"):
        Game("take 1..k").solve(5)
    with pytest.raises(grundy.InputError, match=r"`10\*\*18`"):
        Game("nim").table(-1)
    with pytest.raises(grundy.OutOfTimeError, match="time="):
        Game("n -> n + 1").solve(0, time=0.05)
    with pytest.raises(grundy.OutOfMemoryError):
        Game("nim").table(10**9, memory=2**20)
    with pytest.raises(TypeError, match="'k'"):
        Game("take 1..k").solve(5, k=3)


@pytest.mark.parametrize("limits", [{"time": -1}, {"time": "2m"}, {"time": float("nan")}, {"threads": 0}])
def test_bad_limits_are_refused(limits):
    with pytest.raises(grundy.InputError):
        Game("nim").solve(1, **limits)


def test_a_conjecture_warns_at_the_callers_line():
    game = Game(GUESSED)
    with pytest.warns(grundy.ConjectureWarning) as caught:
        law = game.law(time=2)
        assert law.value(3 << 40) == game.value(3 << 40, guess=True, time=2) == 40
    assert [warning.filename for warning in caught] == [__file__] * 3
    assert game.value(96) == 5
    for refuses in (law.value, game.value):
        with pytest.raises(grundy.NoAnswerError):
            refuses(3 << 40, strict=True, time=0.1)


def test_a_probable_prime_is_a_conjecture_even_under_a_proved_law():
    game = Game("kruskal", K=3)
    assert game.law().evidence == "proved"
    with pytest.warns(grundy.ConjectureWarning, match="prime"):
        game.value(10**30, guess=True)
    with pytest.raises(grundy.ConjectureError, match="prime"):
        game.value(10**30)


@pytest.mark.parametrize(
    "ask",
    [
        lambda game, **limits: game.solve(7, **limits),
        lambda game, **limits: game.value(7, **limits),
        lambda game, **limits: game.moves(7, **limits),
        lambda game, **limits: game.table(7, **limits),
        lambda game, **limits: game.plot(7, **limits),
        lambda game, **limits: game.count(7, **limits),
        lambda game, **limits: game.losing(7, **limits),
        lambda game, **limits: game.tests(20, cases=2, **limits),
        lambda game, **limits: game.play(7, **limits).move(5).hint(),
        lambda _, **limits: Game("take 1..isqrt(k*k)").emit("python", **limits),
        lambda _, **limits: grundy.judge("kruskal", f"1 1 3 {2**89 + 9}", **limits),
    ],
)
def test_a_conjecture_is_used_only_when_asked_for(ask):
    game = Game("take 1 + prime(2^89 - 1)")
    with pytest.raises(grundy.ConjectureError, match="`guess=True`"):
        ask(game)
    with pytest.warns(grundy.ConjectureWarning):
        ask(game, guess=True)
    with pytest.raises(grundy.InputError, match="keep one"):
        ask(game, guess=True, strict=True)


@pytest.mark.parametrize("rule", ["kayles", "root-nim", "take 1..3; win if n == 2", "take {1, 2}; take 3 if n > 40"])
def test_value_agrees_with_the_table_before_and_after_a_law(rule):
    table = [value if value >= 0 else "win" for value in np.ma.getdata(Game(rule).table(120)).tolist()]
    game = Game(rule)
    assert [game.value(n) for n in range(60)] == table[:60]
    game.law()
    assert [game.value(n) for n in np.arange(121)] == table
    assert game.value("10^2") == table[100]
    with pytest.raises(grundy.InputError, match="negative"):
        game.value(-1)


def test_a_law_says_nothing_beyond_its_reach():
    game = Game("root-nim")
    law = game.law()
    with pytest.raises(grundy.NoAnswerError, match="does not cover"):
        law.value(10 * law.proved_to)
    assert game.value(10**100) == game.solve(10**100).value
    with pytest.raises(grundy.NoAnswerError, match="does not cover"):
        Game("kayles").law(start=100).value(99)


def test_misere_play_has_winners_and_no_values():
    game = Game("take 1..3", misere=True)
    assert game.law().winner(10**40 + 1) == game.solve(5).winner == "second"
    with pytest.raises(grundy.NoAnswerError, match="misère"):
        game.value(5)


def test_games_and_results_pickle():
    game = Game("take 1..k", k=3)
    law = game.law()
    for thing in [game, law, game.solve(5, all_moves=True), game.count(9), game.summary(9), game.check("n")]:
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert pickle.loads(pickle.dumps(law)).value(7) == pickle.loads(pickle.dumps(game)).value(7) == 3


def test_a_law_is_escaped_in_a_notebook():
    page = Game("kayles").law()._repr_html_()
    assert "n &lt; 71" in page and "Proved" in page


def test_a_rule_file_is_read_as_it_was_saved(tmp_path):
    path = tmp_path / "mine.game"
    path.write_text("# Mine.\r\ntake 1..3\r\n", encoding="utf-16")
    games = [Game(path), Game(str(path))]
    path.unlink()
    assert [game.value(7) for game in games] == [3, 3]
    with pytest.raises(grundy.InputError, match="cannot read"):
        Game(path)


def test_checks_counts_and_losing_positions():
    assert Game("take 1..3").check("n % 4")
    refuted = Game("take {1, 2, k}").check(losing="n % 3 == 0")
    assert (bool(refuted), refuted.counterexample, refuted.parameters, refuted.actual) == (False, 3, {"k": 3}, "N")
    assert Game("take squares").count(29, heaps=3, unordered=True).losing == 1160
    assert Game("nim").count(10**18, heaps=10**12, mod=10**9 + 7).losing == 458655602
    assert Game("wythoff").losing(5, sorted=True).positions == [(0, 0), (1, 2), (3, 5)]
    assert Game("take 1..3").losing(nth=10**20 + 1).positions == [4 * 10**20]


def test_a_proof_is_written_out():
    assert Game("take 1..3").law().explanation is None
    proof = Game("take 1..3").law(explain=True).explanation
    assert proof.is_proof and proof.steps[0].by == "machine"
    assert "Otherwise: take r" in str(proof)


def test_certificates(tmp_path):
    certificate = Game("kayles").law(certificate=True).certificate
    assert grundy.verify(certificate).evidence == "proved"
    (tmp_path / "forged").write_text(certificate.replace("0.77", "0.07"))
    assert not grundy.verify(tmp_path / "forged")


def test_the_catalogue_the_judge_and_mancala():
    assert "0.77" in grundy.games()["kayles"].rule
    assert grundy.judge("kruskal", "2  3 3 48 15 4  2 3 51 51") == ["YES", "NO"]
    assert (grundy.mancala.board(4), grundy.mancala.order(4)) == ([0, 1, 3], [3, 1, 2, 1])
    assert (grundy.mancala.length(4), grundy.mancala.fewest(3), grundy.mancala.next_move([0, 1, 3])) == (3, 4, 3)
    assert not grundy.mancala.is_clearable([1, 1])
    with pytest.raises(grundy.OutOfMemoryError):
        grundy.mancala.board(10**14, memory=2**16)
