import signal
import subprocess
import sys

from gi_cli.workers import results_of

DEAF_WORKERS = """
import signal
from gi_cli.workers import results_of
def is_deaf():
    return signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, [])
print(list(results_of([is_deaf] * 4, n_jobs=2)), is_deaf())
"""


def test_results_come_in_order():
    assert list(results_of([(lambda n=n: n * n) for n in range(6)], n_jobs=2)) == [0, 1, 4, 9, 16, 25]
    assert signal.SIGINT not in signal.pthread_sigmask(signal.SIG_BLOCK, [])


def test_only_the_first_process_hears_ctrl_c():
    done = subprocess.run([sys.executable, "-c", DEAF_WORKERS], capture_output=True, text=True, check=True)
    assert done.stdout == "[True, True, True, True] False\n"
