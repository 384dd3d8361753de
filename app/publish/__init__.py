"""The `fitlab` command, which builds and serves the site. It runs outside the page."""
