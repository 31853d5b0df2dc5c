"""The search for goals with entropies and mutual informations."""
