"""From the lifted model to the ground task, by relaxed reachability.

As in Helmert (2009), the task without deletes is a Datalog program whose least model holds every atom and action
that can matter. `database` evaluates that program, on `tables` with `joins`; `relaxation` writes its rules;
`actions`, `schemas` and `conditions` then instantiate what was reached; and `grounder` runs the phases. `numbers` and
`updates` instantiate comparisons and assignments. `focus` and `quantifiers` keep a huge task from being grounded whole.
"""
