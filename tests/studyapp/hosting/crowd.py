"""Participants who fill in the real server's forms over HTTP, as a browser with no script would."""

import json
import random
import re
import threading
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPException
from urllib.parse import urlencode, urljoin

import lxml.html
import tomli_w

Reply = namedtuple("Reply", "status headers text")
CODE = "THANKYOU42"
POEM = (
    "The river counts to {} beneath the bridge,\nand every lantern leans to hear it done;\n"
    "then winter comes along the chalky ridge,\nand all the water starts again from one."
)
CRITERIA = ("readability", "content", "emotion")


def write_protocol(folder, *, participants, poems=4, conditions=3, each=None, title="Crowd"):
    """A study of made-up poems, in which each has a number that no other has."""
    for condition in range(conditions):
        numbers = range(condition * poems, (condition + 1) * poems)
        rows = [f'"{POEM.format(n)}"\n' for n in numbers]
        (folder / f"{condition}.csv").write_text("text\n" + "".join(rows))
    protocol = {
        "title": title,
        "design": {
            "participants": participants,
            "poems_per_participant": each or conditions * poems,
        },
        "recruiting": {"completion_code": CODE},
        "conditions": [{"name": f"c{n}", "poems": f"{n}.csv"} for n in range(conditions)],
    }
    (folder / "study.toml").write_text(tomli_w.dumps(protocol))
    return folder / "study.toml"


def open_study(installation, **design):
    """Returns the participants' link, from its first slash."""
    protocol = write_protocol(installation.home.parent, **design)
    return json.loads(installation.run("create", protocol, "--open", "--json").stdout)["link"]


def request(server, path, fields=None, headers=None, method=None):
    body = None if fields is None else urlencode(fields)
    form = {} if fields is None else {"Content-Type": "application/x-www-form-urlencoded"}
    with closing(server.connect()) as http:
        http.request(method or ("POST" if form else "GET"), path, body, form | (headers or {}))
        reply = http.getresponse()
        return Reply(reply.status, reply.headers, reply.read().decode())


def poem_number(text):
    found = re.search(r"counts to (\d+)", text)
    return found and int(found[1])


class Participant:
    def __init__(self, link, seed=0):
        self.path = link
        self.rng = random.Random(seed)
        self.reply = None
        self.acknowledged = {}  # the scores that each poem was given

    @property
    def token(self):
        return self.path.split("/")[2] if self.path.startswith("/p/") else None

    @property
    def finished(self):
        return self.reply is not None and CODE in self.reply.text

    @property
    def poem(self):
        return poem_number(self.reply.text)

    def form(self):
        """The page's address to post to, and its fields, with a choice made where none is."""
        (form, *_) = lxml.html.fromstring(self.reply.text).forms
        fields = dict(form.form_values())
        for name in form.inputs.keys():  # noqa: SIM118 (lxml iterates over the elements.)
            control = form.inputs[name]
            if isinstance(control, lxml.html.RadioGroup) and name not in fields:
                fields[name] = self.rng.choice(control.value_options)
            elif getattr(control, "type", "") == "checkbox" and "required" in control.attrib:
                fields[name] = control.get("value", "on")
        for button in form.xpath(".//button[not(@type='button')]")[:1]:
            if button.get("name"):
                fields[button.get("name")] = button.get("value", "")
        return urljoin(self.path, form.get("action") or ""), fields

    def send(self, server, path, fields=None):
        reply = request(server, path, fields)
        while reply.status in {302, 303}:
            path = urljoin(path, reply.headers["Location"])
            reply = request(server, path)
        self.path, self.reply = path, reply
        return reply

    def reload(self, server):
        reply = self.send(server, self.path)
        assert reply.status == 200, reply

    def step(self, server):
        if self.reply is None:
            return self.reload(server)
        poem, (path, fields) = self.poem, self.form()
        reply = self.send(server, path, fields)
        assert reply.status == 200, reply
        if poem is not None:
            assert poem not in self.acknowledged, "a poem that was acknowledged came back"
            self.acknowledged[poem] = scores(fields)
        return None

    def reach_a_poem(self, server):
        while self.reply is None or 'class="poem"' not in self.reply.text:
            self.step(server)
        return self

    def finish(self, server):
        while not self.finished:
            self.step(server)
        return self


def scores(fields):
    return [int(fields[f"score-{name}"]) for name in CRITERIA]


def stored_scores(installation):
    """By token and poem, straight from the tables. A rating stored twice would show twice."""
    rows = installation.sql(
        "SELECT who.token, poem.text, rating.criterion, rating.score FROM studyapp_rating rating "
        "JOIN studyapp_trial trial ON trial.id = rating.trial_id "
        "JOIN studyapp_participant who ON who.id = trial.participant_id "
        "JOIN studyapp_poem poem ON poem.id = trial.poem_id"
    )
    stored = {}
    for token, text, _, score in sorted(rows, key=lambda row: CRITERIA.index(row[2])):
        stored.setdefault((token, poem_number(text)), []).append(score)
    return stored


def acknowledged_scores(participants):
    return {
        (participant.token, poem): given
        for participant in participants
        for poem, given in participant.acknowledged.items()
    }


class Crowd:
    """Seats at which one participant follows another, and reloads the page after an outage."""

    def __init__(self, link, seats):
        self.link = link
        self.participants = [Participant(link, seed) for seed in range(seats)]
        self.seated = list(self.participants)

    @property
    def ratings(self):
        return sum(len(participant.acknowledged) for participant in list(self.participants))

    @contextmanager
    def rating(self, server):
        """Keeps the server busy until the block ends or the server goes away."""
        stop = threading.Event()
        with ThreadPoolExecutor(len(self.seated)) as pool:
            self._seats = [
                pool.submit(self._sit, at, server, stop) for at in range(len(self.seated))
            ]
            try:
                yield
            finally:
                stop.set()
        for seat in self._seats:
            seat.result()

    def has_rated(self, count):
        return self.ratings >= count or any(seat.done() for seat in self._seats)

    def _sit(self, at, server, stop):
        try:
            self.seated[at].reload(server)
            while not stop.is_set():
                if self.seated[at].finished:
                    self.seated[at] = Participant(self.link, len(self.participants))
                    self.participants.append(self.seated[at])
                self.seated[at].step(server)
        except (ConnectionError, HTTPException):
            return
