"""The whole site. Participants' addresses come first, because most requests are theirs."""

from django.urls import include, path, re_path

from studyapp.hosting import views

urlpatterns = [
    path("", include("studyapp.participation.urls")),
    re_path(r"^health/?$", views.health, name="health"),
    path("robots.txt", views.robots),
    path("", include("studyapp.workbench.urls")),
]

handler400 = views.bad_request
handler404 = "studyapp.workbench.views.errors.not_found"
handler500 = views.server_error
