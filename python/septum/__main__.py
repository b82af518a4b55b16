"""Started by the launcher in isolated mode, so that neither PYTHONPATH nor the user's folder can shadow a module."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    from septum.cli import main

    sys.exit(main(sys.argv[1:]))
