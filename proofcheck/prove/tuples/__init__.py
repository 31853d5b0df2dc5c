"""The search for goals with tuples, and sums over them."""
