"""Having a model answer a benchmark, with the prompts of MEGA (Ahuja et al. 2023)."""
