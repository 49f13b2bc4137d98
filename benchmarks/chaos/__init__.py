"""Real `checkback serve` processes under seeded faults, judged at the fake platforms."""
