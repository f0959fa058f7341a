"""The daily siteatlas DAG: one spark-submit for each stage. See docs/airflow.md."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.sdk import DAG, Asset, CronDataIntervalTimetable

from siteatlas import pipeline
from siteatlas.pipeline import Stage

# A run that is triggered by hand has no data interval, and takes the day that it runs on.
DAY = "{{ data_interval_start | default(dag_run.run_after, true) | ds }}"


def option(name: str, default: str = "") -> str:
    return os.environ.get(f"SITEATLAS_{name.upper()}", default)


LAKE = option("lake").rstrip("/")
JOBS = Path(option("jobs") or Path(__file__).resolve().parents[1])


def wanted_stages() -> list[Stage]:
    """The stages that the configured inputs lead to."""
    stages: list[Stage] = []
    for stage in pipeline.plan(option("until") or None):
        written = {table for earlier in stages for table in earlier.writes}
        if option(stage.source) if stage.source else stage.can_run_with(written):
            stages.append(stage)
    return stages


def arguments(stage: Stage) -> list[str]:
    # A day without a crawl or without logs is ordinary.
    words = ["--lake", LAKE, "--missing-ok"]
    if option("config"):
        words += ["--config", option("config")]
    if stage.source:
        words.append(option(stage.source).replace("{day}", DAY))
    if "ingest" in stage.settings and option("crawl"):
        words += ["--crawl", option("crawl").replace("{day}", DAY)]
    if "visits" in stage.settings:
        words += ["--to", DAY]
    return words


def submit(stage: Stage) -> SparkSubmitOperator:
    return SparkSubmitOperator(
        task_id=stage.name,
        doc=stage.summary,
        name=f"siteatlas {stage.name}",
        conn_id=option("connection", "spark_default"),
        application=str(JOBS / stage.job_file),
        application_args=arguments(stage),
        properties_file=option("spark_properties") or None,
        outlets=[Asset(name=f"siteatlas.{table}", uri=table_uri(table)) for table in stage.writes],
        retries=int(option("retries", "2")),
        retry_delay=timedelta(seconds=int(option("retry_seconds", "300"))),
        # A stage has one writer at a time, and a backfill's runs may overlap the daily one.
        max_active_tis_per_dag=1,
    )


def table_uri(table: str) -> str:
    return f"{LAKE if '://' in LAKE else Path(LAKE).absolute().as_uri()}/{table}"


if not LAKE or not wanted_stages():
    raise ValueError("Set SITEATLAS_LAKE, and SITEATLAS_WARC, SITEATLAS_LOGS or SITEATLAS_LINKS.")

with DAG(
    "siteatlas",
    description="Crawls and logs in, placed and ranked sites out.",
    schedule=CronDataIntervalTimetable("@daily", timezone="UTC"),
    start_date=datetime(2020, 1, 1, tzinfo=UTC),
    catchup=False,
    max_active_runs=1,
):
    tasks = {stage: submit(stage) for stage in wanted_stages()}
    for stage, task in tasks.items():
        task.set_upstream([tasks[other] for other in pipeline.upstream(stage) if other in tasks])
