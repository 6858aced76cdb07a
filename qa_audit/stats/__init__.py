"""Agreement and proportions: values and a seed in, frozen results out."""
