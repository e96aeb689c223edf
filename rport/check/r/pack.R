# Make a recording from the recorder's journals: Rscript pack.R FOLDER.
# docs/checking.md describes the format. Version 1 must open in every later release.
folder <- commandArgs(TRUE)[[1L]]

read_journal <- function(path) {
  input <- file(path, "rb")
  on.exit(close(input))
  entries <- list()
  # The end of the file, or of what a crash let R write, is an error to unserialize().
  try(silent = TRUE, repeat entries[[length(entries) + 1L]] <- unserialize(input))
  entries
}

text_of <- function(name) {
  paste(readLines(file.path(folder, name), encoding = "UTF-8", warn = FALSE), collapse = "\n")
}

about <- c(script = text_of("script-name"))
values <- calls <- list()
for (path in list.files(folder, "^journal-", full.names = TRUE)) {
  entries <- read_journal(path)
  about <- c(about, unlist(lapply(entries, `[[`, "about")))
  calls <- c(calls, lapply(Filter(function(each) !is.null(each$call), entries), function(each) {
    numbered <- intersect(names(each$call), c("arguments", "value", "before", "after", "options"))
    each$call[numbered] <- lapply(each$call[numbered], `+`, length(values))
    each$call
  }))
  values <- c(values, do.call(c, lapply(entries, `[[`, "values")))
}

column <- function(name, absent) {
  vapply(calls, function(each) if (is.null(each[[name]])) absent else each[[name]], absent)
}
columns <- c(
  sapply(c("fun", "text", "error", "printed", "skipped"), column, NA_character_, simplify = FALSE),
  sapply(c("line", "value", "before", "after", "options"), column, NA_integer_, simplify = FALSE),
  sapply(c("arguments", "written", "warnings"), simplify = FALSE, function(name) {
    lapply(calls, `[[`, name)
  })
)
recording <- list(
  format = "rport recording", version = 1L, about = about[!duplicated(names(about))],
  failure = text_of("failure"), calls = columns, values = values
)
saveRDS(recording, file.path(folder, "recording"), version = 2L, compress = FALSE)
