"""Handing out the course, and grading what comes back."""
