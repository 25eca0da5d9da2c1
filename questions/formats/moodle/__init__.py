"""Moodle's two formats, GIFT and Moodle XML, and the conventions that they share.

A setting that a file leaves out has Moodle's default. What examsim cannot mark alike is reported:
part credit, units and unequal weights. A wildcard, or a unit that converts, makes a draft.
"""
