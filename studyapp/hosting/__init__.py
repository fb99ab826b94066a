"""Running the site: the server, its guards and logs, and backups."""
