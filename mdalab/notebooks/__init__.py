"""Read, identify, match, repair and sanitise notebooks. No process and no database."""
