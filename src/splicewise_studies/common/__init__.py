"""What several studies share: public sets of human sites, intervals and result tables."""
