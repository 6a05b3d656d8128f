"""Solutions for `grundy tests --against`, each with a fault that real ones have had."""

import sys


def root_nim(heap: int) -> int:
    """It knows no run after the one that starts at 2562991876."""
    runs = [(2562991876, 2), (50626, 1), (6724, 3), (82, 0), (16, 2), (4, 1), (0, 0)]
    return next(value for start, value in runs if heap >= start)


def is_prime(n: int) -> bool:
    """Miller-Rabin to the bases 2, 6 and 61, a slip for 2, 7 and 61."""
    if n < 100:
        return n > 1 and all(n % d for d in range(2, n))
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return n % 2 == 1 and all(
        pow(base, odd, n) == 1 or any(pow(base, odd << i, n) == n - 1 for i in range(twos)) for base in (2, 6, 61)
    )


def kruskal(heap: int) -> int:
    """With K = 2, and -1 for a heap that is won at once."""
    if heap < 3:
        return heap
    distance = next(d for d in range(1, heap) if is_prime(heap - d))
    return -1 if distance <= 2 else distance % 3


def main(name: str) -> None:
    heaps = [int(word) for word in sys.stdin.read().split()[1:]]
    if name == "crash" and max(heaps) > 40:
        sys.exit("too large\x1b[2J")
    while name == "hang":
        pass
    values = [kruskal(heap) if name == "kruskal" else root_nim(heap) for heap in heaps]
    total = 0
    for value in values:
        total ^= value
    has_prime = name == "kruskal" and any(map(is_prime, heaps)) and sum(heap > 0 for heap in heaps) > 1
    print("Furlo" if total != 0 or -1 in values or has_prime else "Rublo")


main(sys.argv[1])
