"""Evidence: files matched to episodes and checked, safety from telemetry, and latency."""
