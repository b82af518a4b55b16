"""Running one job as shards, and joining their outputs."""
