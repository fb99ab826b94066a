"""Places in the schedule, the people who take them, and their answers."""

from django.db import models
from django.utils import timezone

from studyapp.models.studies import Poem, Study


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

    study = models.ForeignKey(Study, models.CASCADE, related_name="participants")
    token = models.CharField(max_length=64, unique=True)
    role = models.CharField(max_length=10, choices=Role, default=Role.REAL)
    status = models.CharField(max_length=15, choices=Status, default=Status.STARTED)
    consent_version = models.CharField(max_length=1000, blank=True)
    completion_code = models.CharField(max_length=1000, blank=True)
    trials_done = models.PositiveIntegerField(default=0)
    failed_checks = models.PositiveSmallIntegerField(default=0)
    broken_rules = models.CharField(max_length=100, blank=True, help_text="joined by spaces")
    overruled = models.BooleanField(null=True, help_text="true to include, false to exclude")
    overrule_reason = models.TextField(blank=True)
    joined_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"participant {self.pk}"


class Recruitment(models.Model):
    """Who a participant is to a recruiting service, kept apart from what they answered."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="recruitments")
    participant = models.OneToOneField(Participant, models.CASCADE, related_name="recruitment")
    external_id = models.CharField(max_length=200)
    parameters = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "external_id"], name="one_visit")]

    def __str__(self) -> str:
        return f"recruitment {self.pk}"


class Place(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="places")
    number = models.PositiveIntegerField()
    trials = models.JSONField()
    holder = models.OneToOneField(Participant, models.SET_NULL, null=True, related_name="place")

    def __str__(self) -> str:
        return f"place {self.number}"


class Trial(models.Model):
    class Kind(models.TextChoices):
        RATING = "rating"
        JUDGEMENT = "judgement"
        CHOICE = "choice"
        PRACTICE = "practice"
        CHECK = "check"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="trials")
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.RATING)
    poem = models.ForeignKey(Poem, models.CASCADE, null=True, related_name="+")
    second_poem = models.ForeignKey(Poem, models.CASCADE, null=True, related_name="+")
    answer = models.CharField(max_length=10, blank=True, help_text="human or machine; a or b")
    seconds = models.FloatField(null=True)
    answered_at = models.DateTimeField(null=True)
    comment = models.TextField(blank=True)
    read_before = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "position"], name="one_trial")
        ]

    def __str__(self) -> str:
        return f"trial {self.position}"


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

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="answers")
    question = models.CharField(max_length=100)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["participant", "question"], name="one_answer")
        ]

    def __str__(self) -> str:
        return self.question
