"""Names the mistake behind a failure, when the student's behaviour matches a known one."""
