"""Planning with durative actions. docs/time.md explains the method.

`compiling` makes a problem without time, in which a durative action is one step or, if it is split, two. The usual
search solves that. Where actions are split, `timetables` or `zones` keeps it to the orders of events that the durations
allow. `scheduling` then starts each step as early as it can.
"""
