"""The protocol: the one definition of a study, shared by the commands and the pages.

Nothing here needs Django, so `init` and `power` start without it.
"""

from studyapp.protocol.conditions import ConditionSpec, CorpusSection
from studyapp.protocol.problems import Problem, ProtocolError
from studyapp.protocol.reading import load_protocol, parse_protocol, validate_protocol
from studyapp.protocol.schema import Protocol

__all__ = [
    "ConditionSpec",
    "CorpusSection",
    "Problem",
    "Protocol",
    "ProtocolError",
    "load_protocol",
    "parse_protocol",
    "validate_protocol",
]
