"""The test runner and the fixtures that it gives to pytest files."""
