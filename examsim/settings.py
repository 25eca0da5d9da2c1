"""Django's settings. What a host may change comes from the environment: see docs/reference.md."""

import os
from importlib.metadata import distribution
from pathlib import Path

import platformdirs
from csp.constants import NONE, SELF
from django.utils.functional import SimpleLazyObject

from examsim import environment
from examsim.accounts._oidc import issuers as _issuers

# A wheel carries templates, static files and fixtures inside the package.
_PACKAGE = Path(__file__).resolve().parent
_INSTALLED = (_PACKAGE / "_data").is_dir()
RESOURCE_DIR = _PACKAGE / "_data" if _INSTALLED else _PACKAGE.parent
EXAM_FIXTURES_DIR = RESOURCE_DIR / "fixtures"
DATA_DIR = environment.folder(
    "EXAMSIM_DATA_DIR",
    platformdirs.user_data_path("examsim", False) if _INSTALLED else RESOURCE_DIR / "data",
)

DEBUG = environment.choice("EXAMSIM_DEBUG", ["0", "1"]) == "1"
SIGNUP = environment.choice("EXAMSIM_SIGNUP", ["open", "class-link", "closed"])
WORKERS = environment.count("EXAMSIM_WORKERS", min(os.cpu_count() or 1, 4), most=64)

# Lazy, so that a command which signs nothing writes nothing.
SECRET_KEY_FILE = DATA_DIR / "secret-key"
SECRET_KEY = environment.text("EXAMSIM_SECRET_KEY") or SimpleLazyObject(
    lambda: environment.kept_secret(SECRET_KEY_FILE)
)

DATABASES = {"default": environment.database("DATABASE_URL", DATA_DIR / "examsim.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "examsim",
    "examsim.hosting",
    "examsim._lti",
    "examsim._printing",
    "examsim.classes",
    "examsim.progress",
    "examsim.attempts",
    "examsim._papers",
    "examsim.accounts._oidc",
    "examsim.accounts",
    "questions",
    "django_htmx",
    "template_partials",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "examsim.hosting.middleware.answer_health_checks",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "examsim.hosting.middleware._compression.compress_large_pages",
    "examsim.hosting.middleware._policy.SetPolicy",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "examsim.hosting.middleware.RefuseBadRequests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "examsim.accounts._recognising.RecogniseUser",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "examsim.hosting.middleware._open_pages.refuse_other_accounts",
    "examsim.accounts.middleware.SignInRequiredMiddleware",
    "examsim.accounts._lent_passwords.KeepToClasswork",
    "examsim.accounts.middleware.personalise",
    "examsim.classes.views._archiving.KeepArchives",
    "examsim.hosting.middleware._open_pages.ReceiveForms",
]

ROOT_URLCONF = "examsim.urls"
WSGI_APPLICATION = "examsim.wsgi.application"
CSRF_FAILURE_VIEW = "examsim.hosting.errors.csrf_failure"

TEMPLATES = [
    {
        "NAME": "django",
        "BACKEND": "examsim._django_templates.Templates",
        "DIRS": [RESOURCE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["examsim.accounts._pages", "examsim.templatetags._shared"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "examsim.accounts.context.site",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [RESOURCE_DIR / "templates" / "jinja2"],
        "OPTIONS": {"environment": "examsim.jinja.environment"},
    },
]

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [
    RESOURCE_DIR / "static",
    # The maths font. Importing its package would slow every start.
    ("fonts", str(distribution("ziamath").locate_file("ziamath/fonts"))),
]
WHITENOISE_ALLOW_ALL_ORIGINS = False
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.InMemoryStorage"},
    "staticfiles": {"BACKEND": "examsim.hosting.static.StaticStorage"},
}

LANGUAGE_CODE = "en-gb"
USE_I18N = False
SITE_TIME_ZONE = environment.time_zone("EXAMSIM_TIME_ZONE")
# Django refuses a zone that only the tzdata package has, so `HostingConfig` puts it in afterwards.
TIME_ZONE = SITE_TIME_ZONE if Path("/usr/share/zoneinfo", SITE_TIME_ZONE).exists() else "UTC"
FORMAT_MODULE_PATH = "examsim.locale_formats"

SESSION_ENGINE = "examsim.accounts.sessions"
AUTHENTICATION_BACKENDS = ["examsim.accounts.sessions.UserBackend"]
AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
PASSWORD_HASHERS = ["examsim.accounts.hashers.Argon2Hasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

OIDC_ISSUER = environment.text("EXAMSIM_OIDC_ISSUER").rstrip("/")
OIDC_CLIENT_ID = environment.text("EXAMSIM_OIDC_CLIENT_ID")
OIDC_CLIENT_SECRET = environment.text("EXAMSIM_OIDC_CLIENT_SECRET")
OIDC_DOMAINS = environment.text("EXAMSIM_OIDC_DOMAINS").lower().replace(",", " ").split()
PASSWORD_SIGNIN = environment.choice("EXAMSIM_PASSWORD_SIGNIN", ["everyone", "administrators"])
_issuers.check_settings(
    issuer=OIDC_ISSUER,
    client_id=OIDC_CLIENT_ID,
    client_secret=OIDC_CLIENT_SECRET,
    domains=OIDC_DOMAINS,
    passwords_for=PASSWORD_SIGNIN,
)

_url = environment.site_url("EXAMSIM_URL")
SITE_URL = _url.geturl() if _url else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += environment.host_names("EXAMSIM_ALLOWED_HOSTS")
if _url:
    ALLOWED_HOSTS.append(_url.netloc.removesuffix(f":{_url.port}"))
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if _url and _url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _url.netloc
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:
    # Browsers ignore this header over plain HTTP, and log an error about it.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
# The admin posts a field for each selected row, and a pasted bank as one field.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 26 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 50

_smtp = environment.smtp("EXAMSIM_SMTP_URL")
EMAIL_ENABLED = bool(_smtp)
if _smtp:
    EMAIL_HOST, EMAIL_PORT = _smtp["host"], _smtp["port"]
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp["user"], _smtp["password"]
    EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp["scheme"] == "smtp+tls", _smtp["scheme"] == "smtps"
    EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.sender(
    "EXAMSIM_EMAIL_FROM", f"examsim@{_url.hostname if _url else 'localhost'}"
)

LOG_LEVEL = environment.choice("EXAMSIM_LOG_LEVEL", ["info", "debug", "warning", "error"])
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"routine": {"()": "examsim.hosting.logs.Routine"}},
    "formatters": {
        "line": {
            "class": "examsim.hosting.logs.Redacting",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "filters": ["routine"], "formatter": "line"}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR" if LOG_LEVEL == "error" else "WARNING"},
        "examsim": {"level": LOG_LEVEL.upper()},
    },
}
