"""What is stored. The rules that change it live in the modules named after each noun."""

from studyapp.models.accounts import Researcher, Share, SignInLink
from studyapp.models.jobs import Download, Job
from studyapp.models.participants import Answer, Participant, Place, Rating, Recruitment, Trial
from studyapp.models.studies import Condition, Event, Poem, StoredAnalysis, Study, Upload

__all__ = [
    "Answer",
    "Condition",
    "Download",
    "Event",
    "Job",
    "Participant",
    "Place",
    "Poem",
    "Rating",
    "Recruitment",
    "Researcher",
    "Share",
    "SignInLink",
    "StoredAnalysis",
    "Study",
    "Trial",
    "Upload",
]
