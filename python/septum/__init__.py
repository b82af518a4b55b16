"""Septum's command line, build rules and test runner. Every job imports this file, so it loads nothing until asked."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from septum._running import JobError, run
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'septum' has no attribute '{name}'")
        from septum import _running

        return getattr(_running, name)


__all__ = ["JobError", "run"]
