"""The services that post an event themselves, with a proof of their own in place of a token."""
