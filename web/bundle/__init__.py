"""Makes the one HTML file. None of this ships in it; docs/building.md gives the steps."""
