"""The steps of the boundary study (Thanaraj and Robinson 2000). Each returns named tables."""
