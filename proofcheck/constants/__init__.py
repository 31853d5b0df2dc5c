"""Best constants, and repairs of false statements."""
