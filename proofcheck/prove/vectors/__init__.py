"""The search for goals with vectors and unknown functions."""
