"""Where a pickle of 0.1.0 finds the verdict of a `Comparison`."""

from rport.check.verdicts import Verdict as Verdict
