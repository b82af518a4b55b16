# Run by `./septum build`, which provides the environment and takes the lock. The rules are in python/septum/build.
if "steps" not in ARGUMENTS:
    raise SystemExit("run ./septum build")

from septum.build.scons import declare

declare(ARGUMENTS["steps"])
