# The recorder. R reads this file as its user profile, and then runs the script as Rscript does.
#
# Each watched function keeps its arguments and its body, and gains a first statement that tells
# the recorder of the call. So match.call(), parent.frame() and dispatch see what they always see.
# What is recorded goes to a journal at once, where it survives quit() and even a crash; journal.py
# makes the recording from the journal. Only base R is used, and nothing is left in the workspace.
# Which functions are watched, and why, is data that r_process.py writes.
local(envir = new.env(parent = baseenv()), {
  recorder <- environment()
  folder <- Sys.getenv("RPORT_RECORDER")
  setting <- as.list(read.dcf(file.path(folder, "settings"))[1, ])
  if (getRversion() < setting$oldest_r) {
    writeLines(as.character(getRversion()), file.path(folder, "old-r"))
    quit("no", 1L)
  }

  # The recorded call whose own code is running, or BUSY while the recorder's is.
  current <- NULL
  BUSY <- list()
  NO_VALUE <- new.env()
  is_value <- function(x) !is.environment(x) || !identical(x, NO_VALUE) # identical() alone is slow.

  unwatched <- function(code) {
    outer <- current
    on.exit(current <<- outer)
    current <<- BUSY
    code
  }

  parts <- c(
    "journal", "values", "lines", "documents", "origin", "arguments", "calls", "events",
    "callbacks", "generator", "variables", "knitting", "hooks"
  )
  for (part in file.path(Sys.getenv("RPORT_HOME"), paste0(parts, ".R"))) {
    eval(parse(part, keep.source = FALSE), recorder)
  }

  open_journal()
  write_about("base")
  open_main_script(Sys.getenv("RPORT_SCRIPT"), Sys.getenv("RPORT_CODE"))
  start_watching()
  reg.finalizer(recorder, script_ends, onexit = TRUE)

  # R would have read the user's profile in place of this file. Child processes do so again.
  Sys.unsetenv(c("RPORT_RECORDER", "R_PROFILE_USER"))
  profiles <- c(".Rprofile", "~/.Rprofile")
  if (nzchar(own <- Sys.getenv("RPORT_USER_PROFILE"))) Sys.setenv(R_PROFILE_USER = profiles <- own)
  if (any(there <- file.exists(profiles) & !dir.exists(profiles))) source(profiles[there][[1L]])
  invisible(addTaskCallback(next_statement))
})
