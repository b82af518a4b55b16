"""From BuildFile.xml to libraries, plugins and programs."""
