"""Agents that run on a model. This is the only package that imports pydantic-ai."""
