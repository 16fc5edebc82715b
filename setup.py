"""Compiles gi_cli/core with mypyc. Where no C compiler works, the same files are installed to run interpreted."""

import shlex
import subprocess
import sys
import sysconfig
import tempfile
from os import cpu_count, environ
from pathlib import Path

from setuptools import Extension, setup

# Inlining within a module, and floating point that rounds as the interpreter's does.
FLAGS = ["-fno-semantic-interposition", "-ffp-contract=off"]
# Each library includes all of mypyc's runtime. Dropping the unused part before it is optimised halves the build.
TRIMMING = ["-flto", "-flto-partition=one", "-fvisibility=hidden"]


def compiles(*flags: str) -> bool:
    """Whether a C compiler and Python's headers are here. An error in the core itself must still fail the build."""
    compiler = environ.get("CC") or sysconfig.get_config_var("CC")
    if not compiler:
        return False
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "probe.c").write_text("#include <Python.h>\nint main(void) { return 0; }\n")
        command = [*shlex.split(compiler), *flags, "-I", sysconfig.get_path("include"), "probe.c"]
        try:
            return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0
        except OSError:
            return False


def extensions() -> list[Extension]:
    if not compiles():
        print("gi: no working C compiler, so the core will run interpreted", file=sys.stderr)
        return []
    from mypyc.build import mypycify

    sources = sorted(str(path) for path in Path("gi_cli/core").rglob("*.py") if path.name != "__init__.py")
    # The build environment holds none of the layers above the core, nor their libraries.
    flags = ["--config-file=", "--follow-imports=skip", "--ignore-missing-imports"]
    # mypyc's own cache crashes when a changed module reads a native attribute of an unchanged one, so start afresh.
    with tempfile.TemporaryDirectory() as cache:
        # One library a module: a command loads only what it uses, and an edit recompiles only its own file.
        modules: list[Extension] = mypycify([*flags, f"--cache-dir={cache}", *sources], separate=True, debug_level="0")
    tuning = FLAGS + TRIMMING * compiles(*TRIMMING)
    for module in modules:
        module.extra_compile_args = [*module.extra_compile_args, *tuning]
        module.extra_link_args = [*module.extra_link_args, *tuning, "-w"]
    return modules


setup(ext_modules=extensions(), options={"build_ext": {"parallel": cpu_count()}})
