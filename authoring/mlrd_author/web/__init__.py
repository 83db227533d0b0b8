"""The practice page, served to this machine alone."""
