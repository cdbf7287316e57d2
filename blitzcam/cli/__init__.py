"""The command line. Internal: its commands, exit statuses and JSON are what is promised."""
