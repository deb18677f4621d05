"""The genome study: tests the site models on a whole chromosome, and rebuilds them."""
