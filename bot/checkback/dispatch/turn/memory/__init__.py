"""What a turn recalls beyond recent messages: what tools returned, and the first request."""
