"""What the text of a paper makes known at each of its links.

Data goes one way: `outline` records the text, `sentences` cuts it, `moods` tells what each formula is doing there,
`atoms` and `descriptions` take formulas and words apart, `scopes` follows what is in force, and `facts` gives terms.
"""
