"""The code that runs in the preloaded worker and in the sandboxed children that it forks."""
