"""From a download and a roster to submitted/<student>/<lab>/, with every file accounted for.

`collector` reads the inputs and performs the one write. The modules that it calls only decide:

    files -> bundles -> labs -> attribution -> selection -> records -> resubmission

`planning` runs those steps and returns a `plan`, in which `transfers` moves stored submissions
between students. `moodle`, `canvas`, `attempts` and `class_list` parse each format.
"""
