source("inputs.R")
suppressMessages(library(gplots))

for (i in seq_len(count)) {
  n <- between(1, 400)
  shades <- c("navy", "white", "firebrick3", "grey35", "#12AB9C", "gold", "black")
  attempt(switch(between(1, 9),
    heat.colors(n), cm.colors(n), terrain.colors(n), topo.colors(n), rainbow(n),
    gray.colors(n), gray.colors(n, runif(1), runif(1), runif(1, 0.5, 3), rev = one_of(c(TRUE, FALSE))),
    hcl.colors(n, one_of(hcl.pals()), rev = one_of(c(TRUE, FALSE)), fixup = one_of(c(TRUE, FALSE))),
    colorpanel(n, one_of(shades), one_of(shades), one_of(shades))
  ))
}
