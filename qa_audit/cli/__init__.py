"""Typer commands: parse the arguments, call one step, show its result."""
