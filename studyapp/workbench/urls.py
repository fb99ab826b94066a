"""Every page of the workbench."""

from django.urls import path

from studyapp.workbench.views import accounts

urlpatterns = [
    path("signin/<str:token>/", accounts.use_link, name="use_link"),
]
