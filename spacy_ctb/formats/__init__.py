"""Annotated Docs in, and out, as text."""
