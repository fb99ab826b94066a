"""Slow work that a page asked for, with its progress and what came of it."""

from django.db import models
from django.utils import timezone

from studyapp.models.accounts import Researcher
from studyapp.models.studies import Study


class Job(models.Model):
    class Kind(models.TextChoices):
        POEMS = "poems", "Making the poems"
        STRIKE = "strike", "Striking the poem"
        CURATE = "curate", "Adding the poem"
        READING = "reading", "Reading the files"
        SAMPLE = "sample", "Trying the method"
        STREAM = "stream", "Writing a stream"
        POWER = "power", "Working out the power"
        AUDIT = "audit", "Comparing the conditions"
        REPORT = "report", "Fitting the models"
        EXPORT = "export", "Packing the export"

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.WAITING, State.RUNNING)
    # Their results hold copies of participants' answers, which a withdrawal must erase too.
    HOLD_ANSWERS = (Kind.REPORT, Kind.EXPORT)

    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs")
    researcher = models.ForeignKey(Researcher, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    key = models.CharField(max_length=64, help_text="a hash of all that decides its result")
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempt = models.PositiveSmallIntegerField(default=0, help_text="an earlier one must stop")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind}: {self.state}"

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def is_done(self) -> bool:
        return self.state == self.State.DONE


class Download(models.Model):
    """A file that a job made. It is in the database so that any server can hand it over."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="downloads")
    name = models.CharField(max_length=300)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name
