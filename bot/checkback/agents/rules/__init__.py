"""The agent that serves when no model is named. Start at `agent.py`.

Its patterns take a third of a second to compile, so other packages import it only when needed.
"""
