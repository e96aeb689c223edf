# Make the one call that `verify` has saved in the file named by the script's argument.
local({
  job <- readRDS(commandArgs(TRUE)[[1L]])
  grDevices::pdf(NULL)
  for (package in job$packages) suppressMessages(library(package, character.only = TRUE))
  # Python has an underscore for each dot, but some of R's names have underscores of their own.
  given <- names(job$arguments)
  is_rs <- given %in% names(formals(job$fun))
  if (length(given)) names(job$arguments) <- ifelse(is_rs, given, chartr("_", ".", given))
  options(job$options)
  assign(".Random.seed", job$state, globalenv())
  do.call(job$fun, job$arguments)
})
