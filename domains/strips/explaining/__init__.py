"""Why a task has no plan, and what would give it one. See docs/debug-a-model.md.

`explanation` runs the parts. The cause is a `chain` to a missing fact or one of the `conflicts` among goals, and
rests on proofs alone (`reach`, `trials`). Repairs are guessed (`missing_facts`, `missing_effects`), thinned out
(`screening`), and offered only once their plan is found (`repairs`), so a bad guess costs time but never truth.
`numbers` and `durations` let these parts read numeric and durative models.
"""
