"""Linear: comment threads and agent sessions on issues."""
