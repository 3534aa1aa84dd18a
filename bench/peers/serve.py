"""The peers' side of bench/harness.ts."""
import json
import resource
import sys
import time


def serve(work, digest, in_children=False, seconds_of=None):
    """Times work() each time the harness asks. digest(result) gives the numbers that must match ours."""
    for _ in sys.stdin:
        started = time.perf_counter()
        result = work()
        seconds = seconds_of(result) if seconds_of else time.perf_counter() - started
        reply = {"seconds": seconds, "digest": [float(x) for x in digest(result)]}
        if in_children:
            reply["memory"] = 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(json.dumps(reply), flush=True)
