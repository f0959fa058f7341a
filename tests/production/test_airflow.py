"""The DAG under a real scheduler, with each task a real spark-submit of a file in jobs/."""

import json
import os
import secrets
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.production import processes
from tests.production.processes import ROOT, running, spark_environment, succeed

pytestmark = pytest.mark.heavy

DOWNSTREAM_DAG = """
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, Asset

with DAG("downstream", schedule=[Asset.ref(name="siteatlas.site_geo")]):
    EmptyOperator(task_id="use-the-labels")
"""

# Notes its arguments on the way to the real one.
SPARK_SUBMIT = '#!/bin/sh\necho "$@" >> "$AIRFLOW_HOME/submitted"\nexec {real} "$@"\n'


class Airflow:
    def __init__(self, home, **options):
        self.home, self.command = home, processes.installed_tool("airflow/bin/airflow")
        (home / "dags").mkdir()
        (home / "dags/siteatlas_dag.py").symlink_to(ROOT / "jobs/airflow/siteatlas_dag.py")
        (home / "bin").mkdir()
        [self.port] = processes.free_ports(1)
        self.environment = spark_environment(
            AIRFLOW_HOME=str(home),
            AIRFLOW__CORE__LOAD_EXAMPLES="false",
            AIRFLOW__CORE__PARALLELISM="2",
            AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION="false",
            AIRFLOW__CORE__EXECUTION_API_SERVER_URL=f"http://127.0.0.1:{self.port}/execution/",
            AIRFLOW__API_AUTH__JWT_SECRET=secrets.token_hex(32),
            AIRFLOW__SCHEDULER__USE_JOB_SCHEDULE="true",
            **{f"SITEATLAS_{name.upper()}": str(value) for name, value in options.items()},
        )
        self.submit_through(shutil.which("spark-submit", path=self.environment["PATH"]))
        self.environment["PATH"] = f"{home}/bin{os.pathsep}{self.environment['PATH']}"
        self.run("db", "migrate")

    def submit_through(self, real):
        (self.home / "bin/spark-submit").write_text(SPARK_SUBMIT.format(real=real))
        (self.home / "bin/spark-submit").chmod(0o755)

    def use_master(self, url):
        connection = {"conn_type": "spark", "host": url}
        self.environment["AIRFLOW_CONN_SPARK_DEFAULT"] = json.dumps(connection)

    def run(self, *argv):
        return succeed([self.command, *argv], env=self.environment, cwd=self.home)

    def serve(self, stack):
        services = [
            ["api-server", "--host", "127.0.0.1", "--port", str(self.port), "--apps", "execution"],
            ["scheduler", "--skip-serve-logs"],
        ]
        for argv in services:
            log = self.home / f"{argv[0]}.log"
            stack.enter_context(
                running([self.command, *argv], log, env=self.environment, cwd=self.home)
            )

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self.home / "airflow.db", timeout=60)) as database:
            return database.execute(sql, parameters).fetchall()

    def finished(self, dag):
        runs = self.query("SELECT state FROM dag_run WHERE dag_id = ? ORDER BY id", dag)
        return [state for (state,) in runs if state in ("success", "failed")]

    def submitted(self):
        return (self.home / "submitted").read_text().splitlines()
