"""Keeps a kill from outside, which is the machine's fault, apart from code that kills itself."""

import os
import signal
from typing import Any

KILLING = {getattr(signal, name) for name in ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP") if hasattr(signal, name)}


def tell_own_signals_apart() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would look like an error in the student's code
    kill, raise_signal = os.kill, signal.raise_signal

    def kill_or_exit(pid: int, number: Any) -> None:
        if pid == os.getpid() and number in KILLING:
            os._exit(128 + number)
        kill(pid, number)

    def raise_or_exit(number: Any) -> None:
        if number in KILLING:
            os._exit(128 + number)
        raise_signal(number)

    vars(os).update(kill=kill_or_exit)
    vars(signal).update(raise_signal=raise_or_exit)
