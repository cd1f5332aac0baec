"""Evidential reasoning (ER) on its own: combine evidence, trace its ignorance, bound it, assess alternatives.

A piece of evidence spreads belief over some grades, and what it leaves of 1 is its ignorance. It has a weight
from 0 to 1, which is used as given. With reliabilities the pieces combine by the ER rule, and without them by
the ER algorithm.
"""

from irin.evidence._assessment import Assessment
from irin.evidence._pieces import Bounds, Combined, Trace, bounds, combine, plan, trace
from irin.evidence._sweep import Sensitivity, Surface, Sweep

__all__ = [
    "Assessment",
    "Bounds",
    "Combined",
    "Sensitivity",
    "Surface",
    "Sweep",
    "Trace",
    "bounds",
    "combine",
    "plan",
    "trace",
]
