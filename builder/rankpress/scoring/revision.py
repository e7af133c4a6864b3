"""The scoring revision, which every build records.

It goes up with every released change of a score or a figure, so that `verify` can tell an improvement from
tampering. tests/record/test_revision.py ties it to the rows of golden.tsv beside it.
"""

REVISION = 3
