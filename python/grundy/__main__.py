"""The `grundy` command."""

import signal
import sys

from . import _native


def main() -> None:
    # Python's handler would wait for the command to return. The command sets its own once it is at work.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(["grundy", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
