"""Where a pickle of 0.1.0 finds the placeholder for R's plot or function inside a result."""

from rport.io.values import Foreign as Foreign
