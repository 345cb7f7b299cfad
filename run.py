"""Set up the course and open it. `python run.py help` lists the other commands."""

# This file keeps to syntax that Python 2 can read, so that any old Python gets the message below.
import sys

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        "This course needs Python 3.11 or newer, and this is Python " + sys.version.split()[0] + ".\n"
        "Get a newer one from https://www.python.org/downloads/ and run this command with it."
    )

if __name__ == "__main__":
    from tools.launch import main

    sys.exit(main(sys.argv[1:]))
