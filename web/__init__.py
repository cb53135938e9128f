"""The page: controllers that run under PyScript, their templates, and the build."""
