"""The donor-site study of Meher et al. 2014.

Each experiment takes a `SiteSet` and its settings, and returns tidy tables by name.
"""
