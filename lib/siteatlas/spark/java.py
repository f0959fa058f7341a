"""Finding a Java that Spark runs on."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from siteatlas.errors import UserError

OLDEST_JAVA = 17
_ADVICE = f"run scripts/setup, or install Java {OLDEST_JAVA} or 21 and set JAVA_HOME"


def java_home() -> Path:
    """JAVA_HOME, else the Java that scripts/setup put in the environment, else the PATH's."""
    if chosen := os.environ.get("JAVA_HOME"):
        java = shutil.which(Path(chosen) / "bin" / "java")
        if java is None:
            raise UserError(f"JAVA_HOME is {chosen}, which holds no Java; {_ADVICE}.")
    else:
        java = shutil.which(Path(sys.prefix) / "java" / "bin" / "java") or shutil.which("java")
    if java is None:
        raise UserError(f"Spark needs Java, and none was found; {_ADVICE}.")
    report = subprocess.run(
        [java, "-XshowSettings:properties", "-version"], capture_output=True, text=True, check=False
    ).stderr
    properties = dict(re.findall(r"^\s*(java\.[\w.]+) = (.*)$", report, re.MULTILINE))
    if float(properties.get("java.specification.version", 0)) < OLDEST_JAVA:
        raise UserError(f"Spark needs a newer Java than {java}; {_ADVICE}.")
    return Path(properties["java.home"])
