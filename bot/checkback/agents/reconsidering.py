"""Which agents are asked again about a reply that only might be a promise."""

from checkback.core.agent import Agent


def can_reconsider(agent: Agent) -> bool:
    """A function would repeat its side effects, and a script would use up its next step."""
    if callable(agent.run):
        return False
    model = agent.model or getattr(agent.run, "model", None)
    if model is None or isinstance(model, str):
        return True
    # Only now, since pydantic-ai takes seconds to import.
    from checkback.agents.model.scripted import ScriptedModel

    return not isinstance(model, ScriptedModel)
