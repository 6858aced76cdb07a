"""The local server, the API client, the labelling screen and its exports."""
