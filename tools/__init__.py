"""Commands for teachers and maintainers. Start them through run.py."""
