"""Timing siteatlas and its peers, and printing them side by side."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

CORES = len(os.sched_getaffinity(0))
RIVALS = Path(__file__).with_name("rivals")
PEER_ENVIRONMENT = Path(__file__).parents[2] / ".tools/peers"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "siteatlas", *map(str, arguments)]


def siteatlas(*arguments: object) -> float:
    """The time of the real command, which includes starting Spark."""
    return timed(lambda: subprocess.run(command(*arguments), check=True, stdout=sys.stderr))


def rival(script: str, *arguments: object) -> Any:
    """Run a script of rivals/ in the peers' environment, and return the JSON that it prints."""
    argv = list(map(str, [PEER_ENVIRONMENT / "bin/python", RIVALS / script, *arguments]))
    return json.loads(subprocess.run(argv, check=True, stdout=subprocess.PIPE).stdout)


def require_same_work(agreement: Mapping[str, float], least: float) -> None:
    """A ratio means nothing unless both sides did the job."""
    for check, share in agreement.items():
        print(f"  {check:<44}{share:7.1%}")
    if min(agreement.values()) < least:
        sys.exit("They did not do the same work.")


def print_ratios(amount: int, unit: str, seconds: Mapping[str, float]) -> None:
    """Each one's time, and that as a multiple of the first one's."""
    ours = next(iter(seconds.values()))
    for name, time_taken in seconds.items():
        speed = f"{amount / time_taken:,.0f} {unit}/s"
        print(f"  {name:<44}{time_taken:7.1f} s {speed:>24} {time_taken / ours:7.2f}x", flush=True)
