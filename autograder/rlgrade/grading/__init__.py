"""From a submission to its result: runs the checks against workers, and marks each exercise."""
