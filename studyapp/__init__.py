"""The Django project: protocols, studies, their pages and the command line."""
