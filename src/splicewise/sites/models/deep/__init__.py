"""The `deep` model: a network over the plausible sites of a stretch, which hear from each other.

`gate` shortlists the sites, `features` describes each one and `pairs` each two neighbours, and
`network` turns those into log odds. Every measure starts at a site, never on a grid, so moving a
sequence moves its scores and changes none.
"""
