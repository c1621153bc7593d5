"""Feedback in the forms that Canvas and Moodle take back in one upload."""
