"""Evidence in the page: the open folder, the player, telemetry, latency and archives."""
