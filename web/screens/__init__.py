"""The screens that every record has."""
