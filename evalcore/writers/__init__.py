"""Writers: each turns a record or its figures into one format."""
