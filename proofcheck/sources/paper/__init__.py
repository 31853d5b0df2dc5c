"""LaTeX papers: their displays, the links in those, and what the text says about each link."""
