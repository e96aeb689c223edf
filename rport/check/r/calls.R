# Part of the recorder: a call of one of rport's functions, from its start to its journal entry.

# Bounds on the print-outs that are recorded although the script does not ask for them.
MAX_PRINTED_BYTES <- 2^17
MAX_PRINTED_TURNS <- if (as.logical(setting$thorough)) Inf else 100
MAX_INCIDENTAL_TURNS <- MAX_PRINTED_TURNS
MAX_FILE_BYTES <- 2^25
CALLS_BEFORE_COMPILING <- 500

# The first statement of a recorded function calls this. It returns whether the call is recorded.
enter <- function(id) {
  if (!is.null(current) || journal$full) return(FALSE)
  spec <- watched[[id]]
  number <- sys.parent()
  call <- sys.call(number)
  caller <- parent.frame(2L)
  # R's own code calls `rev` and `factor` all the time, by name, so this has to be quick.
  is_routine <- spec$general && !spec$draws && is.null(mask) && identical(call[[1L]], spec$symbol)
  if (is_routine && isNamespace(topenv(caller, NULL))) return(FALSE)
  frame <- parent.frame()
  origin <- origin_of(spec, call, number, caller)
  is_inner <- !origin$own && is.null(origin$mask)
  if (is_inner && !spec$general) note_inner_call(spec, origin)
  wanted <- !is_inner || !spec$general && as.logical(setting$thorough)
  if (!wanted || !is_taken(spec, frame)) {
    if (spec$draws) note_draw(spec, origin, call)
    return(FALSE)
  }

  site <- if (is.null(origin$mask)) site_of(spec$name, call, origin) else origin$mask$site
  if (spec$incidental && site$turns >= MAX_INCIDENTAL_TURNS) {
    if (is.null(site$is_cut_short)) {
      write_event_once(event_at(site, "repeated", spec$id, format(site$turns)))
    }
    site$is_cut_short <- TRUE
    return(FALSE)
  }
  record <- list2env(list(
    spec = spec, call = call, site = site, frame = frame, finish = leave, turn = 0L,
    mask = origin$mask, arguments = list(), written = list(), names = character(), deferred = list()
  ))
  matched <- if (!spec$eager) match.call(spec$original, call, FALSE, caller)
  take_arguments(record, matched, caller)
  if (is_inner) record$within <- outer_name(origin)
  if (spec$draws) before_drawing(record)
  current <<- record
  arm(frame)
  TRUE
}

# Whether rport's function is meant for the call's first argument.
is_taken <- function(spec, frame, takes = spec$takes) {
  if (!length(takes)) return(TRUE)
  if (is.null(spec$first) || is_missing(spec$first, frame)) return(FALSE)
  kind <- kind_of(value_of(spec$first, frame))
  kind %in% takes && !exists(paste0(spec$name, ".", kind), globalenv(), inherits = FALSE)
}

listeners <- function() {
  record <- current
  list(
    function(w) if (identical(current, record)) {
      record$warnings <- c(record$warnings, conditionMessage(w))
    },
    function(e) if (identical(current, record)) record$error <- conditionMessage(e)[[1L]]
  )
}

# A function's own on.exit() may drop ours, and may put the generator back. So ours is added
# again after each of them, and only the last one counts.
arm <- function(frame = parent.frame()) {
  record <- if (is.null(current)) mask else current
  if (!is.environment(record) || !identical(record$frame, frame)) return()
  turn <- record$turn <- record$turn + 1L
  at_exit(frame, function(value) if (turn == record$turn) record$finish(record, value))
}

# `finish` gets the value that the frame's function returns, or NO_VALUE.
at_exit <- function(frame, finish) {
  do.call(on.exit, list(as.call(list(finish, call("returnValue", NO_VALUE))), TRUE), envir = frame)
}

leave <- function(record, value) {
  returned <- is_value(value)
  current <<- BUSY
  on.exit(current <<- NULL)
  open_journal()
  if (record$spec$draws) after_drawing(record)
  release_arguments(record, returned)
  record$frame <- NULL
  if (!is.null(record$mask)) pass_through_mask(record, value)
  write_call(record, value, returned)
}

write_call <- function(record, value, returned) {
  # Neither a value nor an error of its own: an argument failed, or the script broke off the call.
  if (!returned && is.null(c(record$error, record$warnings))) return()
  if (returned || (length(record$warnings) && getOption("warn") >= 2L)) record$error <- NULL
  used <- logical()
  for (argument in record$arguments) used <- c(used, is_value(argument))
  if (!returned) { # rport may need such an argument before it can come to the same failure.
    record$arguments[!used] <- list(marked("unevaluated", "other"))
    used[] <- TRUE
  }
  arguments <- record$arguments[used]
  names(arguments) <- record$names[used]

  site <- record$site
  site$turns <- site$turns + 1
  if (!identical(site$written, record$written)) { # The turns of a loop mostly read the same.
    site$written <- record$written
    site$written_texts <- vapply(record$written, short_text, "")
  }
  entry <- list(
    fun = record$spec$name, package = record$spec$package, file = site$file, line = site$line,
    text = site$text, names = names(arguments), written = site$written_texts[used],
    within = record$within,
    warnings = as.character(record$warnings), error = record$error, skipped = record$skipped,
    unseeded = record$unseeded
  )
  parts <- NULL
  journal$calls <- journal$calls + 1
  if (journal$calls >= MAX_CALLS) {
    journal$full <- TRUE
    entry$skipped <- sprintf("recording stopped here, at its limit of %.0f calls", MAX_CALLS)
  } else if (is.null(entry$skipped)) {
    parts <- tryCatch(
      suppressWarnings(stored_parts(record, arguments, value, returned)),
      error = function(e) list(skipped = conditionMessage(e))
    )
    entry$skipped <- parts$skipped
    entry$printed <- parts$printed
  }
  append_entry("call", c(
    description_number(entry, site), parts$value %or% NA, parts$before %or% NA,
    parts$after %or% NA, parts$options %or% NA, parts$arguments
  ))
  if (journal$calls == CALLS_BEFORE_COMPILING) compile_small_functions()
}

# R compiles only long functions by itself. In a long loop, these short ones repay it too.
compile_small_functions <- function() {
  small <- c(
    "%or%", "account_for_generator", "add_argument", "append_entry", "arm", "at_exit",
    "before_drawing", "description_number", "generator", "in_utf8", "is_evaluated_by_package",
    "is_missing", "is_taken", "is_value", "leave", "listeners", "open_journal", "printing_options",
    "store_again", "update_seeded", "value_of", "with_newest"
  )
  for (name in small) recorder[[name]] <- compiler::cmpfun(recorder[[name]])
}

# The turns of a loop differ only in their values, so the rest is written once.
description_number <- function(description, site) {
  if (!identical(site$description, description) || site$described_in != journal$pid) {
    append_entry("description", description)
    site$description <- description
    site$described_in <- journal$pid
    site$description_number <- journal$descriptions <- journal$descriptions + 1L
  }
  site$description_number
}

stored_parts <- function(record, arguments, value, returned) {
  spec <- record$spec
  for (name in spec$argument) if (name %in% names(arguments)) {
    arguments[[name]] <- bytes_of_file(arguments[[name]])
  }
  parts <- list(arguments = vapply(arguments, store, 0L, USE.NAMES = FALSE))
  parts$options <- store_again("options", printing_options())
  if (spec$draws) {
    parts$before <- store_again("state", record$before)
    parts$after <- store_again("state", record$after)
  }
  if (!returned) return(parts)
  if (spec$prints || (length(spec$prints_for) && inherits(arguments[[1L]], spec$prints_for))) {
    arguments[[1L]] <- with_short_call(arguments[[1L]])
    parts$printed <- output_of(spec$original, arguments)
    if (is.null(parts$printed)) stop("R printed under an option that rport lacks, or not in UTF-8")
  } else if (length(spec$keeps)) {
    kept <- lapply(spec$keeps, function(name) do.call(`$`, list(value, name)))
    parts$value <- store(structure(kept, names = spec$keeps))
  } else {
    before <- journal$bytes
    parts$value <- store(value)
    added <- journal$bytes - before # Nothing, if an earlier call had this very value.
    is_cheap <- added < MAX_PRINTED_BYTES && record$site$turns <= MAX_PRINTED_TURNS
    if (is.object(value) && added > 0 && is_cheap) {
      parts$printed <- output_of(print, list(with_short_call(value)))
    }
  }
  parts
}

# A replay opens no file, so the recording holds what R read.
bytes_of_file <- function(path) {
  is_file <- is.character(path) && length(path) == 1L && isFALSE(file.info(path)$isdir)
  if (!is_file) stop("R read from something other than a file, such as a URL or a connection")
  size <- file.size(path)
  if (size > MAX_FILE_BYTES) stop("the file is too large to be stored in the recording")
  input <- file(path, "rb", raw = TRUE)
  on.exit(close(input))
  readBin(input, "raw", size)
}

# Every reader of format 2 takes the vector. One that lacks the mark calls the list "not covered".
printing_options <- function() {
  now <- .Options
  four <- c(digits = now$digits, width = now$width, max.print = now$max.print, scipen = now$scipen)
  mark <- now$str.dendrogram.last
  if (is.null(mark) || identical(mark, "`")) four else c(four, list(str.dendrogram.last = mark))
}

# R's defaults for the options of printing that rport does not have.
FIXED_OPTIONS <- c(OutDec = ".")

output_of <- function(fun, arguments) {
  for (name in names(FIXED_OPTIONS)) {
    if (!identical(getOption(name, FIXED_OPTIONS[[name]]), FIXED_OPTIONS[[name]])) return(NULL)
  }
  output <- rawConnection(raw(), "w")
  sink(output)
  on.exit({ sink(); close(output) })
  printed <- tryCatch({ do.call(fun, arguments, quote = TRUE); TRUE }, error = function(e) FALSE)
  text <- in_utf8(rawToChar(rawConnectionValue(output)))
  escapes <- "<U[+][0-9A-F]+>|<[0-9a-f]{2}>|\\\\[23][0-7]{2}"
  if (printed && (l10n_info()$`UTF-8` || !grepl(escapes, text, useBytes = TRUE))) text
}
