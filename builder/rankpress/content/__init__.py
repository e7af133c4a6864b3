"""Reading and validating what the owner edits under content/."""
