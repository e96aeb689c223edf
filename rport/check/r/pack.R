# Make a recording from the recorder's journals: Rscript pack.R FOLDER.
# docs/recordings.md describes the format. Each version must open in every later release.
folder <- commandArgs(TRUE)[[1L]]

read_journal <- function(path) {
  input <- file(path, "rb")
  on.exit(close(input))
  entries <- list()
  # The end of the file, or of what a crash let R write, is an error to unserialize().
  try(silent = TRUE, repeat entries[[length(entries) + 1L]] <- unserialize(input))
  entries
}

lines_of <- function(name) readLines(file.path(folder, name), encoding = "UTF-8", warn = FALSE)

parts_of <- function(entries, name) {
  parts <- lapply(entries, `[[`, name)
  parts[lengths(parts) > 0L]
}

# A journal numbers its own values from 1.
renumbered <- function(rows, offset) {
  if (offset == 0L) return(rows)
  lapply(rows, function(row) {
    numbered <- intersect(names(row), c("arguments", "value", "before", "after", "options"))
    row[numbered] <- lapply(row[numbered], `+`, offset)
    row
  })
}

as_table <- function(rows, text = NULL, integer = NULL, logical = NULL, list = NULL) {
  column <- function(name, absent) {
    cells <- lapply(rows, `[[`, name)
    if (is.null(absent)) return(cells)
    cells[lengths(cells) == 0L] <- absent
    c(absent[0L], unlist(cells, use.names = FALSE))
  }
  columns <- function(names, absent) sapply(names, column, absent, simplify = FALSE)
  c(
    columns(text, NA_character_), columns(integer, NA_integer_), columns(logical, FALSE),
    columns(list, NULL)
  )
}

files_read <- function() {
  path <- file.path(folder, "files")
  fields <- matrix(readBin(path, "character", file.size(path)), 4L)
  Encoding(fields) <- "UTF-8"
  paths <- fields[1L, ]
  if (!l10n_info()$MBCS && !l10n_info()$`Latin-1`) Encoding(paths) <- "unknown"
  hashes <- lines_of("hashes")
  is_unchanged <- fields[4L, ] == paste(file.size(paths), as.numeric(file.mtime(paths)))
  hashes[!is_unchanged | !nzchar(hashes)] <- NA
  first <- !duplicated(paths)
  list(path = fields[2L, first], role = fields[3L, first], sha256 = hashes[first])
}

about <- c(script = lines_of("script-name")[[1L]])
values <- calls <- events <- variables <- stopped <- list()
has_variables <- FALSE
for (path in list.files(folder, "^journal-", full.names = TRUE)) {
  entries <- read_journal(path)
  kinds <- vapply(entries, function(entry) names(entry)[[1L]], "")
  positions <- length(calls) + cumsum(kinds == "call")[kinds == "event"]
  about <- c(about, unlist(parts_of(entries, "about")))
  events <- c(events, Map(c, parts_of(entries, "event"), position = positions))
  calls <- c(calls, renumbered(parts_of(entries, "call"), length(values)))
  variables <- c(variables, renumbered(parts_of(entries, "variable"), length(values)))
  stopped <- c(stopped, parts_of(entries, "stopped"))
  has_variables <- has_variables || "has_variables" %in% kinds
  values <- c(values, do.call(c, lapply(entries, `[[`, "values")))
}

failure <- paste(lines_of("failure"), collapse = "\n")
recording <- list(
  format = "rport recording", version = 2L, about = about[!duplicated(names(about))],
  failure = failure,
  stopped = as_table(if (nzchar(failure)) stopped, text = "file", integer = "line"),
  files = files_read(),
  calls = as_table(calls,
    text = c("fun", "package", "text", "file", "within", "error", "printed", "skipped"),
    integer = c("line", "value", "before", "after", "options"), logical = "unseeded",
    list = c("arguments", "written", "warnings")
  ),
  events = as_table(events,
    text = c("kind", "fun", "text", "file", "detail"), integer = c("line", "position")
  ),
  variables = if (has_variables) {
    as_table(variables, text = c("name", "skipped", "file"), integer = c("value", "line"))
  },
  values = values
)
saveRDS(recording, file.path(folder, "recording"), version = 2L, compress = FALSE)
