"""A toy parser to learn a grammar from. `parse` raises SyntaxError; as a command, status 1 means a bad input.

python calc.py FILE
"""

import re
import sys
from pathlib import Path

_TOKEN = re.compile(r"[ \n]*(?:([0-9]+)|([a-z]+)|(.)|$)", re.DOTALL)
_KEYWORDS = ("let", "print")


def parse(text):
    """Statements such as `let x = 2 * (y + 1);` and `print x, y;`."""
    kinds = [
        "NUMBER" if number else (word if word in _KEYWORDS else "NAME") if word else mark
        for number, word, mark in _TOKEN.findall(text)
        if number or word or mark
    ]
    kinds = ["END", *reversed(kinds)]

    def takes(*wanted):
        return kinds[-1] in wanted and kinds.pop()

    def need(*wanted):
        if not takes(*wanted):
            raise SyntaxError(f"expected {' or '.join(wanted)}, not {kinds[-1]}")

    def expression():
        while True:
            if takes("("):
                expression()
                need(")")
            else:
                need("NUMBER", "NAME")
            if not takes("+", "*"):
                return

    def statement():
        if takes("let"):
            need("NAME")
            need("=")
            expression()
        else:
            need("print")
            expression()
            while takes(","):
                expression()
        need(";")

    statement()
    while not takes("END"):
        statement()


if __name__ == "__main__":
    try:
        parse(Path(sys.argv[1]).read_text())
    except SyntaxError as error:
        sys.exit(str(error))
