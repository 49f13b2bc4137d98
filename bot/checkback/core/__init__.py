"""What applications write against: an agent, its turn, its tools and their records."""
