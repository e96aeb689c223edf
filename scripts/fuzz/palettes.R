source("inputs.R")
suppressMessages(library(gplots))

for (i in seq_len(count)) {
  n <- between(1, 400)
  shades <- c("navy", "white", "firebrick3", "grey35", "#12AB9C", "gold", "black")
  attempt(switch(between(1, 6),
    heat.colors(n), cm.colors(n), terrain.colors(n), topo.colors(n), rainbow(n),
    colorpanel(n, one_of(shades), one_of(shades), one_of(shades))
  ))
}
