"""The WSGI application, as one of the server's worker processes runs it."""

import gc
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.handlers.wsgi import WSGIHandler
from django.db import connection
from django.urls import reverse

from studyapp.hosting.middleware import MAX_PARTICIPANT_BYTES, PARTICIPANT_PATHS, declared_size

# SQLite takes one writer at a time, and more threads would only sleep on its lock.
PARTICIPANT_THREADS = {"sqlite": 1, "postgresql": 4}


class Application:
    """Participants' requests queue for threads of their own, whose connections stay open.

    So they wait neither for a researcher's slow page nor for a phone that is slow to send.
    """

    def __init__(self) -> None:
        self.django = WSGIHandler()
        self.lane = ThreadPoolExecutor(PARTICIPANT_THREADS[connection.vendor])
        reverse("health")  # Imports every view now, and not when the first participant comes.
        gc.freeze()
        # A participant's request gives up the interpreter at each query. Beside a busy thread
        # it would wait the usual 5 ms to get it back, every time.
        sys.setswitchinterval(0.0005)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"].startswith(PARTICIPANT_PATHS):
            size = declared_size(environ)
            if 0 < size <= MAX_PARTICIPANT_BYTES:
                body = environ["wsgi.input"].read(size)
                if len(body) < size:  # Half a form must not be stored as if it were all.
                    start_response("400 Bad Request", [])
                    return []
                environ["wsgi.input"] = BytesIO(body)
            return self.lane.submit(self._respond, environ, start_response).result()
        try:
            return self._respond(environ, start_response)
        finally:
            connection.close()  # These threads are many, and PostgreSQL's connections are few.

    def _respond(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        response = self.django(environ, start_response)
        try:
            return list(response)
        finally:
            response.close()
