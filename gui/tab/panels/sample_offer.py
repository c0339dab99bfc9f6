"""When a learner refuses the data for its size, a button that trains on a sample."""

from functools import partial

from engine.data.dataset import Dataset
from engine.evaluation.sampling import SAMPLE_SIZES, largest_sample
from engine.playback.frames import Frame, Job
from gui.tab.context import TabContext
from gui.widgets.basics import STRETCH, Card, button, column, label, row
from gui.work.client import Client


class SampleOffer(Card):
    def __init__(self, context: TabContext) -> None:
        super().__init__("notice")
        self._context, self._client = context, Client(context.pacer, self)
        self._job: Job | None = None
        self._sample: Dataset | None = None
        self._sentence, self.button = label(wrap=True), button("", self._take)
        self.fill(column(self._sentence, row(self.button, STRETCH), STRETCH, spacing=8))
        self.hide()
        context.player.framed.connect(self._follow)
        context.changed.connect(self._withdraw)

    def _withdraw(self) -> None:
        self._job = self._sample = None
        self._client.cancel()
        self.hide()

    def _follow(self, frame: Frame) -> None:
        job = frame.request.job
        if frame.refusal and job == self._context.job and job != self._job and len(job.dataset) > SAMPLE_SIZES[0]:
            self._job = job
            self._client.start(partial(largest_sample, job.learner, job.dataset), self._offer, lambda _: None)

    def _offer(self, sample: Dataset | None) -> None:
        self._sample = sample
        if sample is not None:
            self._sentence.setText(
                f"It can take a random sample of the {len(self._context.dataset):,} rows. "
                "Every tab then uses the sample; Undo brings the rest back."
            )
            self.button.setText(f"Train on a sample of {len(sample):,} rows")
            self.show()

    def _take(self) -> None:
        if self._sample is not None:
            self._context.edit_data("Take a sample", self._sample)
