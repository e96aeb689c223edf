# Part of the recorder: turning a finished call into plain data, and adding it to the journal.

journal <- list2env(list(pid = NA, full = FALSE))
MAX_CALLS <- as.numeric(setting$max_calls)
MAX_BYTES <- as.numeric(setting$max_bytes)
MAX_REMEMBERED <- 2^29 # Bytes of earlier values that are kept, so that each is stored once.
MAX_PRINTED <- 2^17 # A larger result's print-out is recorded only if the script prints it.

write_call <- function(record, value) {
  open_journal()
  spec <- record$spec
  returned <- !identical(value, NO_VALUE)
  used <- !vapply(record$arguments, identical, NA, NO_VALUE)
  if (!returned) { # rport may need such an argument before it can come to the same failure.
    record$arguments[!used] <- list(marked("unevaluated", "other"))
    used[] <- TRUE
  }
  arguments <- structure(record$arguments[used], names = names(record$written)[used])
  # Neither a value nor an error of its own: an argument failed, or the script broke off the call.
  if (!returned && is.null(c(record$error, record$warnings))) return()
  if (returned || (length(record$warnings) && getOption("warn") >= 2L)) record$error <- NULL

  entry <- list(
    fun = spec$name, line = record$line, text = call_text(record$call, spec$name),
    written = unname(record$written[used]), warnings = as.character(record$warnings),
    error = record$error, skipped = record$skipped
  )
  journal$calls <- journal$calls + 1
  journal$fresh <- list()
  if (journal$calls >= MAX_CALLS) {
    journal$full <- TRUE
    entry$skipped <- sprintf("recording stopped here, at its limit of %.0f calls", MAX_CALLS)
  } else if (is.null(entry$skipped)) {
    entry <- tryCatch(
      c(entry, suppressWarnings(stored_parts(record, arguments, value, returned))),
      error = function(e) replace(entry, "skipped", conditionMessage(e))
    )
  }
  append_entry(list(call = entry, values = journal$fresh))
}

stored_parts <- function(record, arguments, value, returned) {
  spec <- record$spec
  if (spec$package == "dendextend") { # It takes dendrograms where rport takes trees.
    is_dendrogram <- vapply(arguments, inherits, NA, "dendrogram")
    arguments[is_dendrogram] <- lapply(arguments[is_dendrogram], stats::as.hclust)
  }
  shown <- options()[c("digits", "width", "max.print", "scipen")]
  parts <- list(arguments = vapply(arguments, store, 0L), options = store(unlist(shown)))
  if (spec$draws) parts[c("before", "after")] <- list(store(record$before), store(record$after))
  if (!returned) return(parts)
  if (spec$prints) {
    arguments[[1L]] <- with_short_call(arguments[[1L]])
    parts$printed <- output_of(get(spec$name, asNamespace(spec$package)), arguments)
    if (is.null(parts$printed)) stop("R printed with another decimal mark, or not in UTF-8")
  } else if (length(spec$keeps)) {
    kept <- lapply(spec$keeps, function(name) do.call(`$`, list(value, name)))
    parts$value <- store(structure(kept, names = spec$keeps))
  } else {
    before <- journal$bytes
    parts$value <- store(value)
    added <- journal$bytes - before # Nothing, if an earlier call had this very value.
    if (is.object(value) && added > 0 && added < MAX_PRINTED) {
      parts$printed <- output_of(print, list(with_short_call(value)))
    }
  }
  parts
}

output_of <- function(fun, arguments) {
  if (getOption("OutDec") != ".") return(NULL)
  output <- rawConnection(raw(), "w")
  sink(output)
  on.exit({ sink(); close(output) })
  printed <- tryCatch({ do.call(fun, arguments, quote = TRUE); TRUE }, error = function(e) FALSE)
  text <- in_utf8(rawToChar(rawConnectionValue(output)))
  escapes <- "<U[+][0-9A-F]+>|<[0-9a-f]{2}>|\\\\[23][0-7]{2}"
  if (printed && (l10n_info()$`UTF-8` || !grepl(escapes, text, useBytes = TRUE))) text
}

# In the C locale R takes a script's UTF-8 for bytes, which are best left as they are.
in_utf8 <- function(text) if (l10n_info()$MBCS || l10n_info()$`Latin-1`) enc2utf8(text) else text

# ---- Code as text ----

short_text <- function(code) {
  lines <- deparse(code, width.cutoff = 200L, nlines = 3L, backtick = TRUE, control = "keepNA")
  text <- if (length(lines) > 1L) paste(trimws(lines), collapse = " ") else lines
  in_utf8(if (nchar(text, "bytes") > 200L) paste0(substr(text, 1L, 196L), " ...") else text)
}

call_text <- function(call, name) {
  head <- call[[1L]]
  if (!is.call(head) || !identical(head[[1L]], quote(`::`))) call[[1L]] <- as.name(name)
  short_text(call)
}

# do.call() writes whole functions and data sets into a result's call. rport holds one line.
short_call <- function(call) {
  if (length(deparse(call, nlines = 2L)) == 1L) return(call)
  as.call(list(if (is.name(call[[1L]])) call[[1L]] else quote(FUN), quote(...)))
}

with_short_call <- function(x) {
  if (is.call(call <- attr(x, "call", TRUE))) attr(x, "call") <- short_call(call)
  if (is.list(x) && is.call(call <- .subset2(x, "call"))) x[["call"]] <- short_call(call)
  x
}

# ---- Values ----

# Return the number of `x` among the recording's values, adding it if it is new.
store <- function(x) {
  key <- fingerprint(x)
  for (known in journal$known[[key]]) {
    if (identical(known$value, x, num.eq = FALSE, attrib.as.set = FALSE)) return(known$number)
  }
  data <- plain(x)
  size <- as.numeric(utils::object.size(data))
  if (journal$bytes + size > MAX_BYTES) stop("its data would take the recording past its size limit")
  journal$bytes <- journal$bytes + size
  journal$remembered <- journal$remembered + size
  if (journal$remembered > MAX_REMEMBERED) forget()
  number <- journal$count <- journal$count + 1L
  journal$fresh[length(journal$fresh) + 1L] <- list(data)
  if (!inherits(x, "data.table")) { # These change in place.
    older <- journal$known[[key]]
    kept <- older[seq_len(min(length(older), 7L))]
    journal$known[[key]] <- c(list(list(value = x, number = number)), kept)
  }
  number
}

fingerprint <- function(x) {
  size <- length(unclass(if (is.environment(x) || is.function(x)) NULL else x))
  if (typeof(x) == "list" && size) return(paste(size, fingerprint(.subset2(x, 1L))))
  few <- if (is.atomic(x) && size) .subset(x, pmin(c(1L, 2L, 3L, size), size))
  paste(c(typeof(x), size, if (is.character(few)) nchar(few, "bytes") else few), collapse = " ")
}

forget <- function() {
  journal$known <- new.env()
  journal$remembered <- 0
}

# `x` with nothing in it but vectors and lists. Code and other objects become marked text.
plain <- function(x, depth = 0L) {
  if (is.null(x)) return(x)
  if (is.function(x)) return(marked(function_name(x), "function"))
  if (inherits(x, "formula")) return(marked(paste(deparse(x, 500L), collapse = " "), "formula"))
  if (is.call(x)) return(marked(in_utf8(deparse(short_call(x))), "call"))
  simple <- typeof(x) %in% c("logical", "integer", "double", "character", "list")
  if (!simple || isS4(x) || depth > 10L || inherits(x, c("ggplot", "gtable", "dendrogram"))) {
    return(marked(class(x)[[1L]], "other"))
  }
  class <- oldClass(x)
  oldClass(x) <- NULL
  if (is.list(x)) for (i in seq_along(x)) x[i] <- list(plain(x[[i]], depth + 1L))
  if (is.character(x)) x <- in_utf8(x)
  for (name in names(attributes(x))) {
    held <- attr(x, name, TRUE)
    if (!is.atomic(held) && name != "dimnames") attr(x, name) <- plain(held, depth + 1L)
  }
  oldClass(x) <- class
  x
}

marked <- function(text, what) structure(text, class = paste0("rport_", what))

function_name <- function(fun) {
  home <- environment(fun)
  if (isNamespace(home)) {
    for (name in c(names(watched), "na.omit", "na.exclude", "na.fail")) {
      if (identical(get0(name, home, inherits = FALSE), fun)) return(name)
    }
  }
  ""
}

# ---- The file ----

# A forked process, as under mclapply, keeps a journal of its own.
open_journal <- function() {
  if (identical(journal$pid, Sys.getpid())) return()
  prefix <- if (is.na(journal$pid)) "journal-0-" else "journal-1-"
  list2env(list(pid = Sys.getpid(), calls = 0, count = 0L, bytes = 0), journal)
  journal$path <- file.path(folder, paste0(prefix, journal$pid))
  forget()
}

append_entry <- function(entry) {
  output <- file(journal$path, "ab")
  on.exit(close(output))
  serialize(entry, output, xdr = FALSE, version = 2L)
}

write_about <- function(package) {
  open_journal()
  about <- if (package == "base") {
    c(
      R = paste(R.version$major, R.version$minor, sep = "."), platform = R.version$platform,
      LAPACK = La_version(), collation = Sys.getlocale("LC_COLLATE")
    )
  } else {
    structure(getNamespaceVersion(package), names = package)
  }
  append_entry(list(about = about))
}
