"""The evidence on a board's judge and rules: labels and second opinions."""
