"""The rules of inference. Each takes a goal, and returns goals that together imply it."""
