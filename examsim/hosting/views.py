from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.log import log_response
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from examsim.accounts.forms import SignUpForm
from examsim.accounts.views import welcome
from examsim.hosting import first_admin
from examsim.hosting.models import SiteSecret


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        SiteSecret.objects.exists()
    except DatabaseError as error:
        response = JsonResponse({"status": "the database is unavailable"}, status=503)
        log_response("The health check failed", response=response, request=request, exception=error)
        return response
    return JsonResponse({"status": "ok"})


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not first_admin.is_valid(token):
        raise Http404
    form = SignUpForm(request.POST or None)
    if not form.is_valid():
        return render(request, "hosting/setup.html", {"form": form})
    user = form.save(commit=False)
    if not first_admin.create(user, token):
        raise Http404
    messages.success(request, "You are the administrator. Questions and users are under Admin.")
    return welcome(request, user, "home")
