"""The `irin` command, as the wheel installs it and as `python -m irin` runs it."""

import signal
import sys

from irin._native import run_command


def main() -> int:
    # Python would hold Ctrl-C back until the command had finished.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
