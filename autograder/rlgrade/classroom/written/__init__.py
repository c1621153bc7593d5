"""Written answers in a class: the pages that staff read them on, and the sheets that they mark them in."""
