"""What a job needs in order to run as one shard. It knows nothing of how shards are handed out or merged."""
