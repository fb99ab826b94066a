"""A participant without a browser, who fills in forms through Django's test client."""

from datetime import timedelta

from django.db.models import F
from django.test import Client
from lxml import html

from studyapp.models import Participant


class Visitor:
    def __init__(self, study, query="", link=None, client=None):
        self.client = client or Client()
        self.responses = []
        self.get((link or study.link) + (f"?{query}" if query else ""))

    def get(self, path):
        return self._land(path, self.client.get(path))

    def post(self, fields, path=None):
        return self._land(path or self.path, self.client.post(path or self.path, fields))

    def reload(self):
        return self.get(self.path)

    def filled(self, score=3, **fields):
        """The page's form, with `score` (or else the last option) chosen in every group."""
        form = {i.name: i.value for i in self.page.xpath("//form//input[@type='hidden']")}
        for radio in self.page.xpath("//form//input[@type='radio']"):
            if form.get(radio.name) != str(score):
                form[radio.name] = radio.get("value")
        return form | fields

    def submit(self, score=3, **fields):
        return self.post(self.filled(score, **fields))

    def join(self):
        """Consent, and go on to the first page that shows verse, or that asks about them."""
        self.submit()
        return self.submit() if self.heading == "What to do" else self

    def finish(self, score=3, attentive=True):
        """`score` may be a function of the poem's text."""
        while self.page.forms:
            asked = self.asked_score if attentive else None
            chosen = asked or (score(self.poem) if callable(score) else score)
            before = self.filled().get("step")
            self.submit(chosen)
            assert self.response.status_code == 200
            assert not self.page.forms or self.filled().get("step") != before, self.text
        return self

    def idle(self, minutes=31):
        earlier = F("active_at") - timedelta(minutes=minutes)
        Participant.objects.filter(token=self.token).update(active_at=earlier)
        return self

    @property
    def token(self):
        return self.path.split("/")[2]

    @property
    def participant(self):
        return Participant.objects.get(token=self.token)

    @property
    def heading(self):
        return self.page.findtext(".//h1")

    @property
    def text(self):
        return " ".join(self.page.body.text_content().split())

    @property
    def poems(self):
        return [poem.text_content() for poem in self.page.find_class("poem")]

    @property
    def poem(self):
        return next(iter(self.poems), None)

    @property
    def asked_score(self):
        """What an attention check says to choose."""
        if self.page.forms and (verse := self.page.find_class("verse")):
            return int("".join(filter(str.isdigit, verse[0].text_content())))
        return None

    @property
    def code(self):
        return self.page.findtext(".//code[@id='code']")

    @property
    def return_address(self):
        return next(iter(self.page.xpath("//a[@id='return']/@href")), None)

    def _land(self, path, response):
        self.responses.append(response)
        if response.status_code == 303:
            return self.get(response["Location"])
        self.path, self.response = path, response
        self.page = html.fromstring(response.content.decode())
        return self
