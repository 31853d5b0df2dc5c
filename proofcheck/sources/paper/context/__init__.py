"""What the text of a paper makes known at each of its links.

Data goes one way: `outline` records the text, `sentences` cuts it, `moods` tells what each formula is doing there,
`formulas` and `descriptions` take formulas and words apart into `atoms`, `scopes` follows what is in force,
`premises` chooses from that for one link, and `facts` gives them to its row as terms.
"""
