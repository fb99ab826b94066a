"""Signing in and out, passwords and invitations."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from studyapp.hosting.addresses import public_url
from studyapp.models import Researcher
from studyapp.workbench import accounts
from studyapp.workbench.access import Request, refusal, signed_in
from studyapp.workbench.feedback import errors_beside
from studyapp.workbench.forms.base import Form

CAME_BY_LINK = "came_by_link"


class SignInForm(Form, auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That username and password do not match. Try again.",
    }

    def clean_username(self) -> str:
        return accounts.plain_username(self.cleaned_data["username"])


class NewPasswordForm(Form, auth_forms.SetPasswordForm):
    username = forms.CharField(
        max_length=150,
        validators=[Researcher.username_validator],
        help_text="Others share their studies with you by this name.",
        widget=forms.TextInput(attrs={"autocomplete": "username"}),
    )
    field_order = ["username", "old_password"]

    def __init__(self, user: Researcher, *args: Any) -> None:
        super().__init__(user, *args, initial={"username": user.username})
        self.fields["new_password1"].help_text = "At least 10 characters, and not a common one."
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""

    def clean_username(self) -> str:
        name = accounts.plain_username(self.cleaned_data["username"])
        if Researcher.objects.filter(username=name).exclude(pk=self.user.pk).exists():
            raise forms.ValidationError("Another researcher has this name. Choose another.")
        return name


class ChangePasswordForm(NewPasswordForm, auth_forms.PasswordChangeForm):
    pass


class InviteForm(Form):
    name = forms.CharField(
        label="Their username", help_text="Letters, digits and @ . + - _ only. They can change it."
    )


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "workbench/signin.html"
    next_page = "studies"
    extra_context = {"anyone_has_password": accounts.anyone_has_password}


@never_cache
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST spends the link: mail scanners and chat previews follow links with a GET."""
    link = accounts.find_link(token)
    if link and request.method != "POST":
        return render(request, "workbench/use_link.html", {"researcher": link.researcher})
    if link and accounts.spend_link(link):
        auth.login(request, link.researcher, backend=settings.AUTHENTICATION_BACKENDS[-1])
        request.session[CAME_BY_LINK] = True
        return redirect(link.destination)
    if request.user.is_authenticated:
        return redirect("studies")
    return refusal(
        request,
        410,
        "This link no longer works",
        f"A sign-in link works once, within {accounts.LINK_LIFETIME.days} days. Sign in with your "
        "password, or ask whoever invited you for a new link. On the server, "
        "“versejury signin” prints one.",
    )


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("signin")


@signed_in
def account(request: Request) -> HttpResponse:
    researcher = request.user
    # A link is the way back in for one who has forgotten the password.
    knows_password = researcher.has_password and not request.session.get(CAME_BY_LINK)
    form = (ChangePasswordForm if knows_password else NewPasswordForm)(
        researcher, request.POST or None
    )
    if form.is_valid():
        researcher.username = form.cleaned_data["username"]
        form.save()
        researcher.signin_links.all().delete()
        request.session.pop(CAME_BY_LINK, None)
        auth.update_session_auth_hash(request, researcher)
        messages.success(request, f"Saved. From now on, sign in as {researcher.username}.")
        return redirect("studies")
    return render(request, "workbench/account.html", {"form": form})


@signed_in
def people(request: Request) -> HttpResponse:
    form = InviteForm(request.POST or None)
    if form.is_valid():
        with errors_beside(form, "name"):
            return _invitation(request, accounts.invite(form.cleaned_data["name"], request.user))
    researchers = [
        (researcher, accounts.may_renew_invitation(request.user, researcher))
        for researcher in Researcher.objects.order_by("username")
    ]
    return render(request, "workbench/people.html", {"form": form, "researchers": researchers})


@signed_in
@require_POST
def renew_invitation(request: Request, pk: int) -> HttpResponse:
    invited = get_object_or_404(Researcher, pk=pk)
    if not accounts.may_renew_invitation(request.user, invited):
        return refusal(
            request, 403, "Not allowed", "You can renew only your own unanswered invitations."
        )
    invited.signin_links.all().delete()
    return _invitation(request, invited)


def _invitation(request: Request, invited: Researcher) -> HttpResponse:
    link = public_url(accounts.signin_link(invited, "/account/"), request)
    context = {"invited": invited, "link": link, "days": accounts.LINK_LIFETIME.days}
    return render(request, "workbench/invitation.html", context)
