"""Starting real servers and jobs on loopback."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyspark
import pytest

from siteatlas.spark.java import java_home
from tests.atlas import QUICK_JVM

ROOT = Path(__file__).parents[2]
SPARK_HOME = Path(pyspark.__file__).parent
# Inputs lie elsewhere in each deployment.
LOCATIONS = ["warc_file", "file"]


def installed_tool(path):
    if not (ROOT / ".tools" / path).exists():
        pytest.skip(f"{path} is absent; scripts/setup-heavy installs it")
    return ROOT / ".tools" / path


def free_ports(count):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in sockets]
    for listener in sockets:
        listener.close()
    return ports


def spark_environment(**more):
    """As in a shell where .venv is active."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PYSPARK_", "SPARK_"))}
    return inherited | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "JAVA_HOME": str(java_home()),
        "JAVA_TOOL_OPTIONS": QUICK_JVM,
        "SPARK_LOCAL_IP": "127.0.0.1",
        **more,
    }


def succeed(command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=1200, **options)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


@contextmanager
def running(command, log, **options):
    """A process that is killed at the end, with all its children."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        yield process
    finally:
        kill(process)


def kill(process):
    with suppress(psutil.NoSuchProcess):
        for member in [*psutil.Process(process.pid).children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def wait_for(condition, *logs, seconds=300, every=0.2):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if found := condition():
                return found
        time.sleep(every)
    return pytest.fail("gave up waiting\n" + "\n".join(log.read_text()[-4000:] for log in logs))
