"""The simulator: a scenario, lived through by the real bot on a frozen clock."""
