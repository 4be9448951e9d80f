"""The searches for tasks with time. docs/time.md explains the method.

`grounding/temporal/` makes a task without time, in which a durative action is one step or, if it is split, two.
`spaces/temporal/` gives each of its paths a timetable. `strategy` finds a first plan, `improving` shorter ones, and
`scheduling` turns a sequence of steps into a timed plan, with `stretching` where numbers depend on the times.
"""
