"""Linear and semidefinite programmes with exact answers. A solver's floats only say where to look.

Each module here but `exact` and `simplex` loads NumPy, so import it inside the function that needs it.
"""
