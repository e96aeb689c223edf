# What Rscript runs for an R Markdown or Quarto file. See knitting.R.
.AutoloadEnv$.rport$knit_script()
