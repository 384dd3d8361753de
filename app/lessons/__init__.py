"""One folder per lesson: its prose in `lesson.md`, and one module per figure."""
