"""The release that signatures, caches and backups name."""

VERSION = "0.1.0"
