"""The class of the plots."""

from rport.graphics.ggplot.figure import Plot as Plot
