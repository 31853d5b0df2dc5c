"""Evaluating terms at points, and reaching the points that meet some conditions. Nothing here is trusted."""
