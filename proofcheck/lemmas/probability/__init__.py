"""Inequalities of probability and information, a module a topic. docs/library.md lists them."""
