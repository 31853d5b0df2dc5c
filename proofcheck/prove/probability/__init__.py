"""The search for goals with expectations, conditioning and independence."""
