"""What admins allow: the policy, its shared copy, quiet hours, and the gate that applies it."""
