"""How the Dask clusters that we start differ from Dask's defaults."""

LOOPBACK = "127.0.0.1"
# Dask starts a web server even with no dashboard. It gets an address that other hosts cannot reach, and no pages.
NO_WEB = f"{LOOPBACK}:0"

DASK_SETTINGS: dict[str, object] = {
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # So that a lost worker is reported to us, who count a shard's attempts.
    "distributed.scheduler.allowed-failures": 0,
    "distributed.worker.multiprocessing-method": "forkserver",
    # Watching over tasks that only wait for cmsRun would take 4% of a core in each process.
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.scheduler.work-stealing-interval": "2s",
    "distributed.worker.memory.monitor-interval": "10s",
    "distributed.worker.profile.enabled": False,
}
