"""The commands, stage by stage. To follow a build, start at `publish` in publishing.py.

up_to_date.py    stops at once if no file has changed
draft.py         for each board: freezes its content, evaluates it, and writes the next build aside
suite_drafts.py  does the same for each suite, on the drafts of its boards
publishing.py    renders the site from the drafts, has leaks/ search it, and only then records them
"""
