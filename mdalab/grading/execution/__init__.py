"""Execute code in sandboxed child processes, under resource limits.

An `ExecutionSession` sends the requests of `protocol` to a `ChildProcess`, which the `Launcher`
starts. `child/` is the code on the other side. Nothing here assigns scores or writes feedback.
"""
