"""The loop that claims due work and runs it. Each kind of work has a lane with its own slots."""
