"""Researchers, how they get in, and what they may see."""

from django.contrib.auth.models import AbstractUser
from django.db import models


class Researcher(AbstractUser):
    """Someone who runs studies. Participants have no account."""

    invited_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="invited")

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()


class SignInLink(models.Model):
    """Only a hash of its token is kept, so that a copy of the database lets nobody in."""

    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="signin_links")
    digest = models.CharField(max_length=64, unique=True)
    destination = models.CharField(max_length=200)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link for {self.researcher}"


class Share(models.Model):
    study = models.ForeignKey("Study", models.CASCADE, related_name="shares")
    researcher = models.ForeignKey(Researcher, models.CASCADE, related_name="shares")
    can_edit = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "researcher"], name="one_share")]

    def __str__(self) -> str:
        return f"{self.study} for {self.researcher}"
