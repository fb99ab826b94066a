"""Researchers, and what they may see."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class Researcher(AbstractUser):
    """Someone who runs studies. Participants have no account."""


class Share(models.Model):
    study = models.ForeignKey("Study", models.CASCADE, related_name="shares")
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="shares")
    can_edit = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "researcher"], name="one_share")]

    def __str__(self) -> str:
        return f"{self.study} for {self.researcher}"
