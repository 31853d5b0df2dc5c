"""The lecture notes' own steps: the sparse game, the regret bounds, and the errata."""
