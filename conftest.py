# `septum test` and `septum exec` name this plugin themselves, for areas' sake; this line serves `septum env`.
pytest_plugins = ["septum.testing.fixtures"]
