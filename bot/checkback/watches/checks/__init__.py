"""Named checks: cheap, read-only questions that an agent can ask, or wait on."""
