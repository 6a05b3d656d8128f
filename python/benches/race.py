"""Times `Game.table` against the command line, and `Game.value` on known laws.

Run it with a release wheel installed: python python/benches/race.py target/release/grundy
The exit status is 1 if a target is missed.
"""

import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial

import grundy

TABLES = [("n -> n/3 .. n-1", 10**7), ("take {1, 3, 4}", 10**8), ("take squares", 10**6), ("officers", 10**6)]
LAWS = ["n -> n/3 .. n-1", "take {1, 3, 4}", "take 1..n/2", "kayles", "lasker"]
SLOWEST_RATIO, SLOWEST_MICROSECONDS = 1.1, 2.0


def best(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=5))


def tables(program: str) -> bool:
    """Against `--summary`, which spares the program the printing."""
    print(f"{'table':20} {'to':>10} {'program':>9} {'Python':>9} {'ratio':>6}")
    ratios = []
    for rule, to in TABLES:
        command = [program, "table", rule, "--to", str(to), "--summary"]
        theirs = best(partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL))
        ours = best(partial(grundy.Game(rule).table, to))
        ratios.append(ours / theirs)
        print(f"{rule:20} {to:10} {theirs:8.3f}s {ours:8.3f}s {ratios[-1]:6.2f}")
    return max(ratios) <= SLOWEST_RATIO


def values() -> bool:
    """The mean over distinct heaps from 10^18 up, with the loop's own cost."""
    print(f"\n{'value':20} {'a call':>10}")
    heaps, times = range(10**18, 10**18 + 10**5), []
    for rule in LAWS:
        game = grundy.Game(rule)
        game.law()
        times.append(best(partial(evaluate, game, heaps)) / len(heaps) * 1e6)
        print(f"{rule:20} {times[-1]:7.2f} µs")
    return max(times) < SLOWEST_MICROSECONDS


def evaluate(game: grundy.Game, heaps: range) -> None:
    for heap in heaps:
        game.value(heap)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(not all([tables(sys.argv[1]), values()]))
