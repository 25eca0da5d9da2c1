"""The least that a signed-in Django request can cost: the unit of the speed benchmark.

It shares granian and the gateway with the site, and no settings, so tuning cannot move it.
"""
