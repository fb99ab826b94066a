from django.urls import path, re_path

from studyapp.participation import views

app_name = "participation"
urlpatterns = [
    path("p/<slug:token>/", views.step, name="step"),
    path("p/<slug:token>/about/", views.about, name="about"),
    path("p/<slug:token>/withdraw/", views.withdraw, name="withdraw"),
    # A link often loses its last slash on the way through a message.
    re_path(r"^s/(?P<key>[0-9a-z]+)/?$", views.welcome, name="welcome"),
    re_path(r"^[ps]/", views.unknown),
]
