"""Rankings, their statistics, the causes of their changes, and the record that keeps them."""
