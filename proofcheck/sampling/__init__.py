"""Reaching the points that meet a statement's conditions, and moving among them. Nothing here is trusted."""
