"""The course site: Sphinx's configuration, the pages of the site alone, and the builder."""
