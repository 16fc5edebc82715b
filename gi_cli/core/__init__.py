"""Hot loops over flat arrays, compiled by mypyc. With no C compiler the same files run interpreted.

Compiled code has rules of its own: recursion can overflow the C stack, so use explicit stacks; `i64` wraps only when
compiled, so mask before multiplying; and a long loop must call `gi_cli.progress.beat`, or it ignores Ctrl-C.
"""


def is_compiled() -> bool:
    from gi_cli.core import arrays

    return not arrays.__file__.endswith(".py")
