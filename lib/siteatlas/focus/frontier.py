"""The frontier stage."""

from siteatlas.job import Job, Outputs


def build(job: Job) -> Outputs:
    raise NotImplementedError
