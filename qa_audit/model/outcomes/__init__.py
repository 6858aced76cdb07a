"""The records of what the commands work out: estimates, results, findings and coverage."""
