"""The form in which admins edit the policy."""
