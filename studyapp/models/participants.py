"""Places in the schedule, the people who take them, and their answers."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from studyapp.models.studies import Poem, Study


class Place(models.Model):
    """One participant's share of the balanced schedule."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="places", db_index=False)
    number = models.PositiveIntegerField()
    trials = models.JSONField(help_text="each a kind, then its poems' ids")
    free = models.BooleanField(default=True, help_text="neither held nor finished")
    finishers = models.PositiveIntegerField(default=0, help_text="who are included")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_place")]
        indexes = [
            models.Index(fields=["study", "number"], condition=Q(free=True), name="free_places"),
            models.Index(fields=["study", "finishers"], name="places_by_finishers"),
        ]

    def __str__(self) -> str:
        return f"place {self.number}"


class Participant(models.Model):
    class Role(models.TextChoices):
        REAL = "real"
        PILOT = "pilot"
        PREVIEW = "preview"

    class Status(models.TextChoices):
        STARTED = "started"
        FINISHED = "finished"
        SCREENED_OUT = "screened_out"
        WITHDRAWN = "withdrawn"

    class Rule(models.TextChoices):
        FAILED_CHECKS = "failed_checks"
        TOO_FAST = "too_fast"
        SAME_ANSWER = "same_answer"
        UNFINISHED = "unfinished"

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants", db_index=False)
    role = models.CharField(max_length=10, choices=Role, default=Role.REAL)
    number = models.PositiveIntegerField(help_text="within the study and the role")
    token = models.CharField(max_length=64, unique=True)
    status = models.CharField(max_length=15, choices=Status, default=Status.STARTED)
    # Who loses a place keeps its trials, and fills it after all by finishing them.
    place = models.ForeignKey(Place, models.CASCADE, null=True, related_name="participants")
    holds_place = models.BooleanField(default=False)
    steps = models.JSONField(default=list, help_text="their pages, in order")
    steps_done = models.PositiveIntegerField(default=0)
    consent_version = models.CharField(max_length=1000, blank=True)
    completion_code = models.CharField(max_length=1000, blank=True)
    failed_checks = models.PositiveSmallIntegerField(default=0)
    broken_rules = models.CharField(max_length=100, blank=True, help_text="joined by spaces")
    overruled = models.BooleanField(null=True, help_text="true to include, false to exclude")
    overrule_reason = models.TextField(blank=True)
    revisions = models.PositiveIntegerField(default=0, help_text="overrules and withdrawals")
    joined_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "role", "number"], name="one_participant"),
            models.UniqueConstraint(
                fields=["place"], condition=Q(holds_place=True), name="one_holder"
            ),
        ]
        indexes = [
            models.Index(
                fields=["study", "active_at"], condition=Q(holds_place=True), name="idle_holders"
            )
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return participant_label(self.number)

    @property
    def minutes(self) -> float | None:
        """From joining to finishing."""
        end = self.finished_at
        return (end - self.joined_at).total_seconds() / 60 if end else None

    @property
    def excluded(self) -> bool:
        return is_excluded(self.broken_rules, self.overruled)


def participant_label(number: int) -> str:
    """The id in exports, which opens no page."""
    return f"p{number:04d}"


def is_excluded(broken_rules: str, overruled: bool | None) -> bool:
    return bool(broken_rules) if overruled is None else not overruled


class Recruitment(models.Model):
    """Who a participant is to a recruiting service, kept apart from what they answered.

    A single-use link is one that has no participant yet.
    """

    study = models.ForeignKey(Study, models.CASCADE, related_name="recruitments", db_index=False)
    participant = models.OneToOneField(
        Participant, models.CASCADE, null=True, related_name="recruitment"
    )
    external_id = models.CharField(max_length=200)
    parameters = models.JSONField(default=dict, help_text="the panel's other ids")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "external_id"], name="one_visit")]

    def __str__(self) -> str:
        return f"recruitment {self.pk}"


class Trial(models.Model):
    """Stored when it is answered. Those still to come are among the participant's steps."""

    class Kind(models.TextChoices):
        RATING = "rating"
        JUDGEMENT = "judgement"
        CHOICE = "choice"
        PRACTICE = "practice"
        CHECK = "check"

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="trials", db_index=False
    )
    step = models.PositiveIntegerField(help_text="its index among the participant's steps")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RATING)
    poem = models.ForeignKey(Poem, models.CASCADE, null=True, related_name="+")
    second_poem = models.ForeignKey(
        Poem, models.CASCADE, null=True, related_name="+", db_index=False
    )
    answer = models.CharField(max_length=10, blank=True, help_text="human or machine; a or b")
    seconds = models.FloatField()
    answered_at = models.DateTimeField(default=timezone.now)
    comment = models.TextField(blank=True)
    read_before = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "step"], name="one_trial")]
        indexes = [
            models.Index(
                fields=["second_poem"], condition=Q(second_poem__isnull=False), name="second_poems"
            )
        ]

    def __str__(self) -> str:
        return f"trial {self.step}"


class Rating(models.Model):
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="ratings", db_index=False)
    criterion = models.CharField(max_length=100)
    score = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trial", "criterion"], name="one_rating")]

    def __str__(self) -> str:
        return f"{self.criterion}: {self.score}"


class Answer(models.Model):
    """To a screening or background question."""

    participant = models.ForeignKey(
        Participant, models.CASCADE, related_name="answers", db_index=False
    )
    question = models.CharField(max_length=100)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "question"], name="one_answer")
        ]

    def __str__(self) -> str:
        return self.question
