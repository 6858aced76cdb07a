"""The folder that records an audit: settings, samples, projects and ratings."""
