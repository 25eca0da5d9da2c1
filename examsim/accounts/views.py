from copy import copy
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils import timezone

from examsim.accounts import _closing, _entry, _lent_passwords, forms, throttle
from examsim.accounts._mail import ResetLinkForm
from examsim.accounts._oidc import identities, proof
from examsim.accounts.middleware import SignedInRequest
from examsim.accounts.models import User

INVITED = _entry.INVITED
_SECOND_PRESS = timedelta(minutes=5)


def may_sign_up(request: HttpRequest) -> bool:
    return settings.PASSWORD_SIGNIN == "everyone" and _entry.admits_new_account(request)


def welcome(request: HttpRequest, user: User, destination: str) -> HttpResponse:
    """Sign a new user in."""
    auth.login(request, user)
    response = redirect(destination)
    throttle.remember_browser(response, user.username)
    return response


@login_not_required
def sign_up(request: HttpRequest) -> HttpResponse:
    destination = _entry.destination_of(request)
    if request.user.is_authenticated:
        return redirect(destination)
    if not may_sign_up(request):
        if settings.OIDC_ISSUER:
            return redirect(reverse("login", query={"next": destination}))
        return render(request, "accounts/signup_closed.html", {"mode": settings.SIGNUP}, status=403)
    form = forms.SignUpForm(request.POST or None)
    if form.is_valid():
        try:
            user = form.save(commit=False)
            with transaction.atomic():
                user.clean()
                user.save()
        except (IntegrityError, ValidationError):
            form.add_error("username", "That username is taken.")
        else:
            return welcome(request, user, destination)
    if form.has_error("username") and (made := _just_made(request)):
        return welcome(request, made, destination)
    return render(request, "accounts/signup.html", {"form": form, "next": destination})


def _just_made(request: HttpRequest) -> User | None:
    """The account that this same form made a moment ago, when its reply was too slow to come."""
    now, username = timezone.now(), request.POST.get("username", "").strip()
    recent = User.objects.filter(date_joined__gt=now - _SECOND_PRESS, is_active=True)
    user = recent.filter(username=User.normalize_username(username)).first()
    if user and throttle._admit_guess(request, username, now=now):
        return user if user.check_password(request.POST.get("password1", "")) else None
    return None


class SignInView(auth_views.LoginView):
    template_name = "accounts/login.html"
    form_class = forms.SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        user, wanted = self.request.user, self.get_redirect_url()
        is_student = user.is_authenticated and not user.is_staff
        return super().get_context_data(
            may_sign_up=may_sign_up(self.request),
            is_shut_out=_closing.is_shut_out(self.request),
            is_kept_from_admin=is_student and wanted.startswith(reverse("admin:index")),
            **kwargs,
        )

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        throttle.remember_browser(response, form.get_user().username)
        return response


class ChangePasswordView(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/password_change.html"
    form_class = forms.ChangePasswordForm
    success_url = reverse_lazy("profile")
    success_message = "Your password has been changed."

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        user = request.user
        # One that was handed out has to be replaced before a school account can be linked.
        if not (user.has_usable_password() and (user._may_use_password or user.lent_seed)):
            return render(request, "accounts/oidc/no_password.html")
        return super().dispatch(request, *args, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if form.user.lent_seed:
            self.success_url = reverse_lazy("home")
        return super().form_valid(form)


class ResetPasswordView(SuccessMessageMixin, auth_views.PasswordResetView):
    template_name = "accounts/password_reset.html"
    email_template_name = "accounts/password_reset_email.txt"
    subject_template_name = "accounts/password_reset_subject.txt"
    success_url = reverse_lazy("login")
    form_class = ResetLinkForm
    success_message = (
        "If an account has that address, a link should reach it within a few minutes. If none "
        "comes, look in your spam, then ask your instructor or this site’s administrator."
    )

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(email_enabled=settings.EMAIL_ENABLED, **kwargs)

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.EMAIL_ENABLED:
            return self.form_invalid(form)
        # The throttle keeps this form from flooding someone's inbox.
        bucket = throttle._digest("reset", form.cleaned_data["email"].casefold())
        if not throttle.admit(bucket, now=timezone.now()):
            form.add_error("email", "Too many links were asked for. Try again later.")
            return self.form_invalid(form)
        self.extra_email_context = {"site_url": settings.SITE_URL}
        return super().form_valid(form)


class ChooseNewPasswordView(SuccessMessageMixin, auth_views.PasswordResetConfirmView):
    template_name = "accounts/password_reset_confirm.html"
    form_class = forms.NewPasswordForm
    success_url = reverse_lazy("login")
    success_message = "Your password has been changed. Sign in with it."

    def get_user(self, uidb64: str) -> Any:
        user: Any = super().get_user(uidb64)
        return user if user and user._may_use_password else None


def profile(request: SignedInRequest) -> HttpResponse:
    # A copy, since even a refused form changes its instance, and the header shows the name.
    form = forms.ProfileForm(request.POST or None, instance=copy(request.user))
    if form.is_valid():
        form.save()
        messages.success(request, "Your profile has been saved.")
        return redirect("profile")
    context = {
        "form": form,
        "identity": identities.identity_of(request.user),
        "has_password": request.user.has_usable_password() and request.user._may_use_password,
    }
    return render(request, "accounts/profile.html", context)


def _private_study(request: SignedInRequest) -> HttpResponse:
    """In place of the dashboard, while it is sealed."""
    now, user = timezone.now(), request.user
    form = forms._EarlierPasswordForm(request.POST or None)
    if form.is_valid() and user.sealed_by:
        # Not the account's own allowance, which its instructor can renew.
        if not throttle.admit(throttle._digest("unseal", str(user.pk)), now=now):
            form.add_error("password", "Too many tries. Wait ten minutes.")
        elif not _lent_passwords.unseal(user, form.cleaned_data["password"]):
            form.add_error("password", "That was not your password.")
    if not user.sealed_by:
        return redirect("home")
    context = {"form": form, "now": now, "may_email": settings.EMAIL_ENABLED and user.email}
    return render(request, "accounts/private_study.html", context)


def delete_account(request: SignedInRequest) -> HttpResponse:
    user = request.user
    others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=user.pk)
    last_administrator = user.is_superuser and not others.exists()
    form = proof.form_for_deleting(request, now=timezone.now())
    if not last_administrator and form and form.is_valid():
        auth.logout(request)
        _closing.close_account(user, now=timezone.now())
        messages.success(request, "Your account has been deleted.")
        return redirect("home")
    context = {"form": form, "last_administrator": last_administrator}
    return render(request, "accounts/delete.html", context)
