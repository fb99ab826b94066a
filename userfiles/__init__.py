"""What the libraries and the app share: a user's files, folders and mistakes."""
