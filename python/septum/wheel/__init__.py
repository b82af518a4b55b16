"""Septum as pip installs it: a built tree, laid out like a checkout, in site-packages/septum/_root."""
