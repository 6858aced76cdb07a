"""Drawing a benchmark's sample, and storing it without harming an earlier one."""
