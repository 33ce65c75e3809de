"""Audits conversation logs with the proxy's own firewall.

`logs` turns files into transcripts. `check` takes one transcript through the engine as the proxy would have in monitor
mode, and needs nothing else, so `workers` can run it in a thread, on every core or on a Dask cluster. `run` adds the
results up into a `Report`.
"""

from keepword.audit.replay.logs.names import Layout
from keepword.audit.replay.report import Contradiction, Report
from keepword.audit.replay.run import replay

__all__ = ["Contradiction", "Layout", "Report", "replay"]
