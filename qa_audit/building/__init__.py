"""Scoring a benchmark that speakers are building, and writing it when it is finished."""
