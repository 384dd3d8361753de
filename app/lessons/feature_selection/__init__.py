"""Feature selection: searching for the few features that matter."""
