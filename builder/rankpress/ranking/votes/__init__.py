"""From votes to ratings and win rates, and the evidence on those who gave the votes."""
