"""From what a model wrote to an answer that may be posted."""
