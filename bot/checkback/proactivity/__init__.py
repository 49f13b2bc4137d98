"""Coming back later: who may, when, and within which limits."""
