"""What the scheduler's worker calls: a turn, a send, a watch's check, and the chores."""
