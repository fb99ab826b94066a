"""A researcher without a browser, who fills in the pages' own forms through the test client."""

import random

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from lxml import html

from studyapp.models import Job
from studyapp.protocol import validate_protocol
from studyapp.studies import create_study
from studyapp.workbench.jobs import run_job
from userfiles.files import UserFile

WORDS = {
    "D": "the a my your this that each no",
    "A": "pale cold slow bright low grey wild still deep thin warm far old soft dark clear",
    "N": "moon river stone bird field wind door star road hill rain leaf bell ship fire sea",
    "V": "keeps finds calls hides wakes holds leaves meets turns hears follows forgets",
    "P": "under over beside beyond near through",
}
LINES = ("D A N V D N", "P D A N", "D N V D A N", "and V P D N", "D A A N P D N")


def corpus_text(stanzas=400):
    """Made-up quatrains, varied enough for a chain to leave them behind."""
    rng = random.Random(1)

    def line(mark):
        slots = rng.choice(LINES).split()
        return " ".join(rng.choice(WORDS.get(s, s).split()) for s in slots).capitalize() + mark

    return "\n\n".join("\n".join(map(line, ",;,.")) for _ in range(stanzas)) + "\n"


def generated_study():
    """A draft whose poems come from a corpus of its own."""
    table = {
        "title": "Generated",
        "corpus": {"paths": ["corpus.txt"]},
        "design": {"participants": 4, "poems_per_condition": 3},
        "conditions": [{"name": method, "method": method} for method in ("markov", "human")],
    }
    files = {"corpus.txt": [UserFile("corpus.txt", corpus_text().encode())]}
    return create_study(validate_protocol(table), files)


def upload(name, content):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def address(view, study, *arguments):
    return reverse(view, args=[study.name, *arguments])


def run_waiting_jobs():
    while job := Job.objects.filter(state=Job.State.WAITING).first():
        run_job.call(job.pk)


class Desk:
    def __init__(self, researcher=None):
        self.researcher, self.client = researcher, Client()
        if researcher:
            self.client.force_login(researcher, "django.contrib.auth.backends.ModelBackend")

    def get(self, path):
        return self._land(path, self.client.get(path, follow=True))

    def visit(self, view, study, *arguments):
        return self.get(address(view, study, *arguments))

    def wait(self):
        """Until the page's jobs are done, and those that it asks for next."""
        while Job.objects.filter(state=Job.State.WAITING).exists():
            run_waiting_jobs()
            self.get(self.path)
        return self

    def press(self, label, fields=None):
        """Sends the button's form as it stands, but for `fields`. None unticks a box."""
        (button,) = [b for b in self.page.iter("button") if _words(b) == label]
        form = next(button.iterancestors("form"))
        sent = {}
        for name, value in form.form_values():
            # A browser drops the line end that follows <textarea>, and sends the others as CRLF.
            sent.setdefault(name, []).append(value.removeprefix("\n").replace("\n", "\r\n"))
        if button.get("name"):
            sent[button.get("name")] = button.get("value", "")
        assert set(fields or ()) <= set(form.inputs.keys()), list(form.inputs.keys())
        sent = {key: value for key, value in (sent | (fields or {})).items() if value is not None}
        path = form.action or self.path
        return self._land(path, self.client.post(path, sent, follow=True))

    def link(self, label):
        return next(a.get("href") for a in self.page.iter("a") if _words(a) == label)

    def download(self, path):
        response = self.client.get(path)
        assert "attachment" in response["Content-Disposition"]
        return b"".join(response.streaming_content)

    @property
    def text(self):
        return _words(self.page.body)

    @property
    def errors(self):
        """By the name of the field that each stands beside."""
        return {
            field.xpath(".//@name")[0]: _words(field.find_class("errorlist")[0])
            for field in self.page.find_class("invalid")
        }

    def _land(self, path, response):
        self.response = response
        self.path = (
            response.redirect_chain[-1][0].split("#")[0] if response.redirect_chain else path
        )
        self.page = html.fromstring(response.content.decode())
        return self


def _words(element):
    return " ".join(element.text_content().split())
