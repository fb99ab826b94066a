"""What is stored. The rules that change it live in the modules named after each noun."""

from studyapp.models.accounts import Researcher, Share
from studyapp.models.participants import Answer, Participant, Place, Rating, Recruitment, Trial
from studyapp.models.studies import Condition, Event, Poem, StoredAnalysis, Study, Upload

__all__ = [
    "Answer",
    "Condition",
    "Event",
    "Participant",
    "Place",
    "Poem",
    "Rating",
    "Recruitment",
    "Researcher",
    "Share",
    "StoredAnalysis",
    "Study",
    "Trial",
    "Upload",
]
