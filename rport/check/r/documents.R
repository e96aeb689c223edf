# Part of the recorder: which statement of which file is running.
#
# A document is a piece of the user's code: the script, a file that it sources, or a chunk. R keeps
# no source for these, so each is parsed here once more.

documents <- list() # All so far.
innermost <- NULL
# Counts the top-level statements of all documents, to tell when a known place may be out of date.
statement_count <- 0
failure_place <- NULL

# `lines` are the file's numbers for the lines of `code`. The document runs until `frame` is left.
open_document <- function(path, code, lines = seq_along(code), frame = 0L) {
  parent <- if (!is.null(innermost)) running_document()
  document <- list2env(c(parse_until_error(code), list(
    file = if (path == main_path) "" else shown_path(path), lines = lines, parent = parent,
    depth = frame, frame = sys.frame(frame), running = 0L, mentions = new.env()
  )))
  document$spans <- lapply(attr(document$statements, "srcref"), function(at) as.integer(at)[c(1L, 3L)])
  document$opened_at <- if (!is.null(parent)) c(parent$opened_at, running_span(parent)[[1L]])
  document$opened_at <- c(document$opened_at, length(documents))
  documents[[length(documents) + 1L]] <<- innermost <<- document
  statement_count <<- statement_count + 1
}

# Rscript runs a script's statements up to a syntax error, so those need their lines too.
parse_until_error <- function(code) {
  kept <- options(keep.parse.data = TRUE)
  on.exit(options(kept))
  attempt <- function(count) {
    source <- code[seq_len(count)]
    tryCatch(suppressWarnings(parse(text = c(source, ""), keep.source = TRUE)), error = identity)
  }
  statements <- attempt(length(code))
  if (is.expression(statements)) return(list(statements = statements))
  named <- regmatches(statements$message, regexpr("(?<=^<text>:)[0-9]+", statements$message, perl = TRUE))
  broken <- min(as.integer(named), length(code))
  count <- broken
  while (!is.expression(statements)) statements <- attempt(count <- count - 1L)
  list(statements = statements, broken = if (length(named)) broken)
}

read_code <- function(path) {
  input <- file(path, encoding = "native.enc")
  on.exit(close(input))
  readLines(input, warn = FALSE)
}

# `code_path` is what Rscript runs: the script, a copy that R can read, or nothing for a document.
open_main_script <- function(path, code_path) {
  main_path <<- normalizePath(path, "/")
  note_file(main_path, "script")
  open_document(main_path, if (nzchar(code_path)) read_code(code_path) else character())
  main <<- innermost
  main$running <- 1L
  if (nzchar(code_path) && code_path != path) { # Scripts find their own folder by this.
    given <- commandArgs()
    given[match(TRUE, startsWith(given, "--file="))] <- paste0("--file=", path)
    trailing <- commandArgs(TRUE)
    rebind("commandArgs", function(trailingOnly = FALSE) if (trailingOnly) trailing else given, baseenv())
  }
}
main <- main_path <- NULL

note_source <- function(spec, frame, number) {
  path <- if (!is_missing(as.name(spec$argument), frame)) users_file(frame[[spec$argument]])
  if (is.null(path)) return(FALSE)
  note_file(path, "script")
  unwatched(open_document(path, read_code(path), frame = number))
  TRUE
}

# ---- The statement that is running ----

code_text <- function(code) paste(deparse(code, control = NULL), collapse = "\n")

# The number of the document's first statement after `after` that is this code, or NA.
find_statement <- function(document, code, after) {
  if (is.null(document$texts)) document$texts <- vapply(document$statements, code_text, "")
  found <- which(document$texts == code_text(code))
  found[found > after][1L]
}

# R calls this after each top-level statement of the script, except one that failed.
next_statement <- function(finished, ...) {
  at <- find_statement(main, finished, main$running - 1L)
  if (!is.na(at)) main$running <- at
  end_statement_draws(finished, statement_place(main))
  main$running <- main$running + 1L
  statement_count <<- statement_count + 1
  failure_place <<- NULL
  TRUE
}

is_on_stack <- function(frame, number) number < sys.nframe() && identical(sys.frame(number), frame)

running_document <- function() {
  document <- innermost
  while (!is.null(document$parent) && !is_on_stack(document$frame, document$depth)) {
    document$frame <- document$evaluation <- NULL
    innermost <<- document <- document$parent
    statement_count <<- statement_count + 1
  }
  is_known <- is.null(document$parent) ||
    !is.null(document$evaluation) && is_on_stack(document$evaluation, document$evaluation_depth)
  if (!is_known) find_evaluation(document)
  document
}

# Whatever runs a document hands each statement to eval(), whose frame is then on the stack.
find_evaluation <- function(document) {
  for (number in seq(document$depth, sys.nframe())) {
    if (!identical(sys.function(number), eval)) next
    code <- tryCatch(get0("expr", sys.frame(number), inherits = FALSE), error = function(e) NULL)
    if (is.expression(code) && length(code) == 1L) code <- code[[1L]]
    at <- find_statement(document, code, document$running)
    if (is.na(at)) next
    list2env(list(running = at, evaluation = sys.frame(number), evaluation_depth = number), document)
    statement_count <<- statement_count + 1
    statement_draws <<- list()
    return()
  }
}

# The first and last lines of its code that the running statement takes up.
running_span <- function(document) {
  if (document$running %in% seq_along(document$spans)) return(document$spans[[document$running]])
  rep(if (is.null(document$broken)) NA_integer_ else document$broken, 2L)
}

statement_place <- function(document) {
  list(file = document$file, line = document$lines[running_span(document)[[1L]]])
}

# By the time that R exits, a sourced file or a chunk is no longer on the stack.
note_failure <- function(error) {
  place <- statement_place(running_document())
  if (!is.na(place$line)) failure_place <<- place
}

failure_listeners <- function() list(note_failure)

stopping_place <- function() {
  if (is.null(failure_place)) statement_place(running_document()) else failure_place
}
