"""The `jbpe` command. This file imports little, so that Ctrl-C is heeded from the start."""

import os
import signal
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Without `arguments`, it is the whole program."""
    if arguments is not None:
        from jbpe_classroom.cli import root

        return root.run(arguments)
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        # There is nothing to tidy yet, and an import may turn KeyboardInterrupt into another error.
        signal.signal(signal.SIGINT, lambda *_: os._exit(128 + signal.SIGINT))
    from jbpe_classroom.cli import root

    try:
        signal.signal(signal.SIGINT, usual)
        return root.run_program()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
