"""Preparing and recording judged replays."""
