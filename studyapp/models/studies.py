"""A study, its files, its poems and its history."""

import secrets

from django.conf import settings
from django.db import models
from django.utils import timezone

from studyapp.protocol import Protocol, validate_protocol


def new_link_key() -> str:
    return secrets.token_hex(8)


class Study(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        PAUSED = "paused"
        CLOSED = "closed"

    name = models.SlugField(max_length=80, unique=True)
    title = models.CharField(max_length=200)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="studies")
    # Random, because a study's name could tell participants what is being compared.
    link_key = models.CharField(max_length=32, unique=True, default=new_link_key)
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    protocol_table = models.JSONField()
    # A hash of all that decided the poems: a draft whose protocol has moved on needs new ones.
    recipe = models.CharField(max_length=64, blank=True)
    frozen_plan = models.JSONField(null=True)
    plan_hash = models.CharField(max_length=64, blank=True)
    target = models.PositiveIntegerField(help_text="participants who should finish")
    simulated = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    opened_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def protocol(self) -> Protocol:
        """Validated on each use: keep it in a variable where it is needed often."""
        return validate_protocol(self.protocol_table, self.name)

    @property
    def link(self) -> str:
        """The participants' link, from its first slash."""
        return f"/s/{self.link_key}/"


class Upload(models.Model):
    """A file that the protocol names. A folder is several rows with one path."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="uploads")
    path = models.CharField(max_length=1000, help_text="as the protocol spells it")
    name = models.CharField(max_length=1000)
    data = models.BinaryField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Condition(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="conditions")
    name = models.CharField(max_length=100)
    position = models.PositiveSmallIntegerField()
    levels = models.JSONField(default=dict, help_text="its level of each factor")
    is_human = models.BooleanField(default=False)
    digest = models.CharField(max_length=64, blank=True, help_text="of its poems as first made")
    rejected_share = models.FloatField(null=True, help_text="of the generator's draws")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_condition")]

    def __str__(self) -> str:
        return self.name


class Poem(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="poems")
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="poems")
    number = models.PositiveIntegerField(help_text="within the study")
    text = models.TextField()
    translation = models.TextField(blank=True)
    prompt = models.TextField(blank=True)
    language = models.CharField(max_length=35)
    title = models.TextField(blank=True)
    author = models.TextField(blank=True)
    provenance = models.JSONField(default=dict, help_text="how it was made, and its measures")
    columns = models.JSONField(default=dict, help_text="the other columns of the researcher's file")
    struck = models.BooleanField(default=False)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_poem_number")]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return poem_label(self.number)

    @property
    def shown_text(self) -> str:
        """A translation is read in the poem's place, and is in the pages' language."""
        return self.translation or self.text


def poem_label(number: int) -> str:
    return f"poem{number:03d}"


class Event(models.Model):
    """A line of a study's log: who changed what."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="events")
    researcher = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, help_text="none for a command"
    )
    action = models.CharField(max_length=40)
    detail = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.action}: {self.detail}"


class StoredAnalysis(models.Model):
    """The latest results, so that each state of the data is analysed once."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="stored_analysis")
    data_state = models.CharField(max_length=64)
    json = models.TextField()
    computed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.data_state
