"""The columns of the episodes CSV, which its writer and its reader share."""

from evalcore.record import Episode, Limits

RUN = ("runId", "subject", "mode", "evidenceLevel", "currency")
POLICY = ("policy", "model", "checkpoint")
TASK = ("task", "suite", "subtasks")
LIMITS = tuple(Limits.model_fields)
RULES = ("safetySpecs", "minKappa", "audit", "blinding")
CONTEXT = (*RUN, *POLICY, *TASK, *LIMITS, *RULES)
"""What a row says of the record around it. `policy` and `task` are the ones that it counts for."""

OUTLINE = "record"
"""The record without its episodes, in the first row only: no row could tell of an unrun task."""

# The last column is never empty, so a file that is cut off shows it.
COLUMNS = (*Episode.model_fields, *CONTEXT, OUTLINE, "format")

ESCAPED = ("=", "+", "-", "@", "'", "\t", "\r")
"""Text that starts with one of these gets an apostrophe, so that it is no formula."""
