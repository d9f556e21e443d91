"""The labs' interactive figures: ipywidgets apps over `mdalab.plots`, one module a lab."""
