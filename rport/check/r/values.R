# Part of the recorder: code as text, and values as plain data that is stored once.

MAX_BYTES <- as.numeric(setting$max_bytes)
MAX_REMEMBERED <- 2^29 # Bytes of earlier values that are kept, so that each is stored once.
LARGE_BYTES <- 2^18 # From a value of this size on, the replay waits until R has ended.
MAX_ALIKE <- 8L # Of those, values with one fingerprint.
MAX_DEPTH <- 10L # Of lists within lists.
NESTED_CLASSES <- strsplit(setting$nested_classes, "\\s+")[[1L]] # These may have any depth.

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
  if (is.list(x) && is.list(call)) x[["call"]] <- with_short_call(call) # As FactoMineR nests it.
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
  size <- unclass(utils::object.size(data))
  if (journal$bytes + size > MAX_BYTES) stop("its data would take the recording past its size limit")
  journal$bytes <- journal$bytes + size
  if (size > LARGE_BYTES) journal$has_large <- TRUE
  journal$remembered <- journal$remembered + size
  if (journal$remembered > MAX_REMEMBERED) forget()
  number <- journal$count <- journal$count + 1L
  journal$fresh[length(journal$fresh) + 1L] <- list(data)
  if (!inherits(x, "data.table")) { # These change in place.
    alike <- journal$known[[key]]
    journal$known[[key]] <- with_newest(list(value = x, number = number), alike, MAX_ALIKE)
  }
  number
}

# The same, and quicker for what is as a rule just as it was the last time.
store_again <- function(what, x) {
  last <- journal$last[[what]]
  if (is.null(last) || !identical(last$value, x)) {
    last <- journal$last[[what]] <- list(value = x, number = store(x))
  }
  last$number
}

# A key that equal values share, and that most others do not. It reads only a few elements.
fingerprint <- function(x) {
  for (depth in seq_len(MAX_DEPTH)) {
    if (typeof(x) != "list" || !length(x <- unclass(x))) break
    x <- x[[1L]]
  }
  if (is.null(x) || !is.atomic(x)) return(typeof(x))
  size <- length(unclass(x))
  few <- .subset(x, c(1L, 2L, 3L, size))
  numbers <- switch(typeof(x), character = nchar(few, "bytes"), complex = Re(few), as.double(few))
  sprintf("%d %.0f %a", depth, as.double(size), sum(numbers * WEIGHTS, na.rm = TRUE))
}
WEIGHTS <- sqrt(c(2, 3, 5, 7)) # So that the same elements in another order give another sum.

forget <- function() {
  journal$known <- new.env()
  journal$last <- list()
  journal$remembered <- 0
}

# `x` with nothing in it but vectors and lists. Code and other objects become marked text.
plain <- function(x, depth = 0L) {
  switch(typeof(x),
    "NULL" = return(x),
    closure = , builtin = , special = return(plain_function(x)),
    language = return(plain_code(x)),
    logical = , integer = , double = , complex = , raw = if (is.null(attributes(x))) return(x),
    character = , list = NULL,
    return(marked(class(x)[[1L]], "other"))
  )
  if (isS4(x) || depth > MAX_DEPTH || is.object(x) && inherits(x, c("ggplot", "gtable"))) {
    return(marked(class(x)[[1L]], "other"))
  }
  if (is.list(x) && inherits(x, NESTED_CLASSES)) return(unnested(x))
  plain_parts(x, depth)
}

# deparse() is slow, and the turns of a loop give results with the same few calls.
known_calls <- list()
MAX_KNOWN_CALLS <- 8L

plain_code <- function(code) {
  if (inherits(code, "formula")) return(marked(paste(deparse(code, 500L), collapse = " "), "formula"))
  for (known in known_calls) if (identical(known$code, code)) return(known$text)
  text <- marked(in_utf8(deparse(short_call(code))), "call")
  known_calls <<- with_newest(list(code = code, text = text), known_calls, MAX_KNOWN_CALLS)
  text
}

with_newest <- function(item, items, most) c(list(item), items[seq_len(min(length(items), most - 1L))])

plain_parts <- function(x, depth) {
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

# The nodes of a nested list in one flat list, parents first. Each holds NULL for its children.
unnested <- function(x) {
  nodes <- list()
  waiting <- list(x)
  count <- 1L
  while (count) {
    node <- waiting[[count]]
    count <- count - 1L
    if (is.list(node)) {
      for (i in rev(seq_along(unclass(node)))) waiting[count <- count + 1L] <- list(.subset2(node, i))
      node <- `attributes<-`(vector("list", length(unclass(node))), attributes(node))
    }
    nodes[length(nodes) + 1L] <- list(plain_parts(node, 0L))
  }
  marked(nodes, "nested")
}

marked <- function(text, what) `class<-`(text, paste0("rport_", what))

# The name of a function that a replay can pass on, or "".
function_name <- function(fun) {
  spec <- spec_of(fun)
  if (!is.null(spec)) return(if (spec$role == "recorded") spec$name else "")
  for (spec in nameable) if (identical(spec$original, fun)) return(spec$name)
  ""
}

# An object's first class, or one of the registry's words for plain data, or "other".
kind_of <- function(x) {
  if (is.data.frame(x)) {
    if (!all(vapply(x, kind_of, "") %in% c("vector", "word", "factor", "ordered"))) return("other")
  }
  if (is.object(x)) return(class(x)[[1L]])
  if (is.list(x)) {
    simple <- is.null(dim(x)) && all(vapply(x, kind_of, "") %in% c("vector", "word", "matrix"))
    return(if (simple) "list" else "other")
  }
  known <- c("names", "dim", "dimnames", "scaled:center", "scaled:scale", "na.action")
  if (!(is.numeric(x) || is.logical(x) || is.character(x))) return("other")
  if (!all(names(attributes(x)) %in% known)) return("other")
  if (is.matrix(x)) return("matrix")
  if (!is.null(dim(x))) return("other")
  if (is.character(x) && length(x) == 1L) "word" else "vector"
}
