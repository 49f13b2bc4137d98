"""A turn's part in approvals: `inputs` takes their news, and `in_advance` holds for a follow-up."""
