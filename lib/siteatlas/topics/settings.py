"""Settings of the classify stage and of train-topics."""

from typing import Annotated, Literal

from pydantic import Field

from siteatlas.section import File, Flag, Section

Method = Literal["logistic", "bayes"]


class TopicSettings(Section):
    """Giving pages and sites their topics."""

    model: Annotated[File | None, Flag("--topic-model", "DIR")] = None
    """The folder that train-topics saved a model in. Without one, `run` skips classify."""

    def lacks(self) -> str | None:
        return None if self.model else "no topic model is set (--topic-model; see train-topics)"
