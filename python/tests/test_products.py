"""Source code, pictures and test data."""

import pickle
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import grundy
from grundy import Game


def test_emitted_code_gives_the_values():
    game = Game("kayles")
    source = game.emit("python", main=True)
    run = subprocess.run([sys.executable, "-c", source.text], input="2 27 1000", capture_output=True, text=True)
    assert (source.evidence, run.stdout.split()) == ("proved", [str(game.value(27)), str(game.value(1000))])


@pytest.mark.parametrize(
    "draw",
    [
        lambda **style: Game("kayles").plot(143, fold=True, **style),
        lambda **style: Game("wythoff").plot(20, losing=True, **style),
        lambda **style: Game.from_function(range).plot(50, start=5, log="y", **style),
        lambda **style: grundy.mancala.plot(57, **style),
    ],
)
def test_a_plot_is_saved_in_either_format(draw, tmp_path):
    plot = pickle.loads(pickle.dumps(draw(title="a <b> & c", size=(640, 480))))
    for name in ["plot.png", "plot.SVG"]:
        plot.save(tmp_path / name)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
    assert "a <b> & c" in "".join(ElementTree.parse(tmp_path / "plot.SVG").getroot().itertext())
    with pytest.raises(grundy.InputError):
        plot.save(tmp_path / "plot.gif")


def winner(input, modulus=4):
    return "first" if int(input.split()[1]) % modulus else "second"


def test_a_solution_is_tried_and_its_failure_shrunk():
    def trial(solution):
        return Game("take 1..3").tests(10**9, heaps=1, cases=6, against=solution)

    assert (trial(winner).failure, trial(winner).judged) == (None, "winner")
    assert trial(lambda input: winner(input, 8)).failure.input.split() == ["1", "4"]
    assert "ZeroDivisionError" in trial(lambda input: winner(input, 0)).failure.why
    with pytest.raises(SystemExit):
        trial(sys.exit)


def test_tests_are_written_over_nothing(tmp_path):
    suite = Game("nim").tests(100, cases=2, out=tmp_path, layout="polygon")
    assert (tmp_path / "tests" / "02").read_text() == suite.cases[1].input
    with pytest.raises(grundy.InputError, match="`force`"):
        Game("nim").tests(100, cases=2, out=tmp_path, layout="polygon")
