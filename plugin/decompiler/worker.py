"""The decompiler's process. It runs in angr's environment, and never in gdb.

Each line of its input is a job from gdb_driver/machine_code/decompiler_job.py. It writes the result
to the job's file, and prints lines of JSON: each stage, and then `finished` or `error`.
"""

from __future__ import annotations

import json
import logging
import os
import queue
import sys
import threading
from typing import Any


def _read_jobs(jobs: queue.Queue[str]) -> None:
    for line in sys.stdin:
        jobs.put(line)
    # Whoever wanted the result has gone.
    os._exit(0)


def _save(path: str, result: dict[str, Any]) -> None:
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    scratch = f"{path}.{os.getpid()}.tmp"
    with open(scratch, "w", encoding="utf-8") as file:
        json.dump(result, file)
    os.replace(scratch, path)


def main() -> None:
    # Nothing that a library prints may pass for a reply.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    logging.disable(logging.CRITICAL)
    sys.setrecursionlimit(10_000)
    jobs: queue.Queue[str] = queue.Queue()
    threading.Thread(target=_read_jobs, args=(jobs,), daemon=True).start()

    def say(**fields: object) -> None:
        print(json.dumps(fields), file=replies)

    say(stage="Starting the decompiler")
    from analysis import decompile

    while True:
        job = json.loads(jobs.get())
        try:
            result = decompile(job, lambda stage, done=None: say(stage=stage, done=done))
            _save(job["output"], {"version": job["version"], **result})
            say(finished=True)
        except Exception as error:
            say(error=f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
