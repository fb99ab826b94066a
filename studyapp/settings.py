"""Django's settings."""

import environ
from django.core.management.utils import get_random_secret_key

from userfiles.home import home

env = environ.Env()
SECRET_KEY = get_random_secret_key()
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1"]
INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "studyapp",
]
AUTH_USER_MODEL = "studyapp.Researcher"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
ROOT_URLCONF = "studyapp.urls"
STATIC_URL = "/static/"
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": home() / "db.sqlite3"}}
