"""From content to a snapshot, and from there to results.

freezing.py   makes the snapshot, with what carrying.py takes over from earlier builds
evaluator.py  checks the judge, has each model scored unless reuse.py has it, and ranks them
workers.py    scores a model's runs, a slice at a time, and slicing.py stores each slice
"""
