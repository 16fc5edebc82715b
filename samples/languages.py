"""The languages of Clark's tutorial, as membership oracles. One character is one symbol.

    gi learn --algo kv --oracle-py samples/languages.py:abstar --alphabet ab

Run as a script, this is a command oracle that reads a file, or else standard input:

    gi learn --algo kv --oracle-cmd 'python samples/languages.py abstar {}' --alphabet ab
"""

import sys


def abstar(w: str) -> bool:
    """(ab)*"""
    return w == "ab" * (len(w) // 2)


def anbn0(w: str) -> bool:
    """aⁿbⁿ, n ≥ 0"""
    return w == "a" * (len(w) // 2) + "b" * (len(w) // 2)


def anbn1(w: str) -> bool:
    """aⁿbⁿ, n ≥ 1"""
    return w != "" and anbn0(w)


def anbn0_without_a4b4(w: str) -> bool:
    """aⁿbⁿ, n ≠ 4"""
    return len(w) != 8 and anbn0(w)


def dyck(w: str) -> bool:
    """Balanced brackets: a opens and b closes."""
    depth = 0
    for c in w:
        depth += 1 if c == "a" else -1
        if depth < 0 or c not in "ab":
            return False
    return depth == 0


def palindromes(w: str) -> bool:
    """Non-empty palindromes over a and b."""
    return w != "" and w == w[::-1] and set(w) <= {"a", "b"}


def marked_palindromes(w: str) -> bool:
    """w c wᴿ, for w over a and b."""
    left, mark, right = w.partition("c")
    return mark == "c" and left == right[::-1] and set(left) <= {"a", "b"}


def mix(w: str) -> bool:
    """As many a's as b's as c's, in any order."""
    return 3 * w.count("a") == 3 * w.count("b") == 3 * w.count("c") == len(w)


def near_mix(w: str) -> bool:
    """A string over a, b and c; then d if it has as many a's as b's, e if as many a's as c's, or f if both."""
    a, b, c = map(w.count, "abc")
    return a + b + c == len(w) - 1 and {"d": a == b, "e": a == c, "f": a == b == c}.get(w[-1], False)


if __name__ == "__main__":
    language, *path = sys.argv[1:]
    with open(path[0] if path else 0, encoding="utf-8") as query:
        sys.exit(not globals()[language](query.read()))
