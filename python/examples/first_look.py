"""A first look at the package."""

import grundy

game = grundy.Game("n -> n/k .. n-1", k=3)
solution = game.solve(10**18, 12345)
print(f"The {solution.winner} player wins ({solution.evidence}): {solution.move}")
print("The greatest of a million values is", game.table(10**6).max())
print("g(n) =", game.law().formula)
