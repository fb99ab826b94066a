"""How researchers get in: one-time links and invitations."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX, make_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone

from studyapp.models import Researcher, SignInLink
from studyapp.studies import first_researcher
from userfiles.errors import UserError, suggest

LINK_LIFETIME = timedelta(days=3)


def signin_link(researcher: Researcher, next: str = "/") -> str:
    """The path of a link that signs this researcher in once, and then leads to `next`."""
    token, now = secrets.token_urlsafe(24), timezone.now()
    SignInLink.objects.filter(expires_at__lt=now).delete()
    researcher.signin_links.create(
        digest=_digest(token), destination=next, expires_at=now + LINK_LIFETIME
    )
    return reverse("use_link", args=[token])


def first_signin_link() -> str | None:
    """A way in for as long as nobody has a password."""
    return None if anyone_has_password() else signin_link(first_researcher())


def anyone_has_password() -> bool:
    usable = Researcher.objects.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return usable.exclude(password="").exists()


def find_link(token: str) -> SignInLink | None:
    links = SignInLink.objects.filter(expires_at__gt=timezone.now(), researcher__is_active=True)
    return links.select_related("researcher").filter(digest=_digest(token)).first()


def spend_link(link: SignInLink) -> bool:
    """Of two requests that race with one link, only one is told that it may go on."""
    deleted, _ = SignInLink.objects.filter(pk=link.pk).delete()
    if deleted:
        # Whoever sent the invitation may hold an earlier link, which must not outlive this one.
        link.researcher.signin_links.all().delete()
    return bool(deleted)


def plain_username(name: str) -> str:
    """Phones capitalise a first letter unasked, so names are kept in small letters."""
    return Researcher.normalize_username(name.strip()).lower()


def find_researcher(name: str) -> Researcher:
    if researcher := Researcher.objects.filter(username=plain_username(name)).first():
        return researcher
    names = list(Researcher.objects.order_by("username").values_list("username", flat=True))
    raise UserError(f"there is no researcher {name!r}. {suggest(name, names) if names else ''}")


def invite(name: str, by: Researcher | None = None) -> Researcher:
    """An account with no password, which only a sign-in link opens."""
    researcher = Researcher(
        username=plain_username(name), password=make_password(None), invited_by=by
    )
    try:
        researcher.clean_fields(exclude=["invited_by"])
        with transaction.atomic():
            researcher.save()
    except ValidationError:
        raise UserError(
            f"{name!r:.60} cannot be a username. Use up to 150 letters, digits and @ . + - _"
        ) from None
    except IntegrityError:
        raise UserError(f"there is a researcher {name!r} already. Choose another name.") from None
    return researcher


def may_renew_invitation(by: Researcher, invited: Researcher) -> bool:
    """Only until it is taken up: after that, a link would open another person's studies."""
    return invited.invited_by_id == by.pk and invited.last_login is None


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
