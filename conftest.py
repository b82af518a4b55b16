# `./septum test` names this plugin itself, for areas' sake; this line serves `./septum exec pytest`.
pytest_plugins = ["septum.testing.fixtures"]
