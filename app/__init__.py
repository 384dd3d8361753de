"""What the student sees. It calls `core` and does no mathematics of its own."""
