"""Coatcheck. Its interface is the command, the routes and the files; these modules are internal."""
