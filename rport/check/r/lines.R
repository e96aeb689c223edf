# Part of the recorder: the file and line that a call stands on.
#
# A call is looked up by its text, in the function that makes it or in the running statement.

sites <- new.env() # The latest for each function's name, so that a loop looks each one up once.
MAX_SITES <- 16L

site_of <- function(name, call, origin) {
  document <- running_document()
  owner <- if (origin$user > 0L) body(sys.function(origin$user))
  known <- sites[[name]]
  for (site in known) {
    is_same <- site$statement == statement_count && identical(site$call, call)
    if (is_same && identical(site$owner, owner)) return(site)
  }
  site <- list2env(c(unwatched(place_of(name, call, owner, document)), list(
    call = call, owner = owner, statement = statement_count, text = call_text(call, name), turns = 0
  )))
  sites[[name]] <- with_newest(site, known, MAX_SITES)
  site
}

# `owner` is the body of the script's function that makes the call, if one does.
place_of <- function(name, call, owner, document) {
  text <- short_text(call)
  span <- running_span(document)
  near <- mentions_in(document, name)
  here <- which(near$line >= span[[1L]] & near$line <= span[[2L]])
  exact <- which(near$text == text)
  nearby <- function(rows) if (length(rows)) place_at(document, near$line[[rows[[1L]]]])
  in_function <- function(is_wanted) {
    if (is.null(owner)) return(NULL)
    for (other in c(document, rev(documents))) {
      mentions <- mentions_in(other, name)
      lines <- mentions$line[nzchar(mentions$owner) & is_wanted(mentions)]
      # Of several alike: the running statement's first, or else the last that was defined.
      if (identical(other, document) && !anyNA(span)) {
        lines <- c(rev(lines[lines < span[[1L]]]), lines[lines >= span[[1L]] & lines <= span[[2L]]])
        lines <- lines[order(lines < span[[1L]])]
      }
      if (length(lines)) return(place_at(other, lines[[1L]]))
    }
  }
  owner_text <- if (!is.null(owner)) code_text(owner)
  # Under options(error = ), statements that failed are not reported, and the script is further on.
  later <- if (!is.null(getOption("error"))) intersect(exact, which(near$line > span[[2L]]))
  in_function(function(mentions) mentions$owner == owner_text & mentions$text == text) %or%
    nearby(intersect(here, exact)) %or%
    in_function(function(mentions) mentions$owner == owner_text) %or%
    in_function(function(mentions) mentions$text == text) %or%
    nearby(c(later, here)) %or%
    statement_place(document)
}

`%or%` <- function(first, second) if (is.null(first)) second else first

place_at <- function(document, line) list(file = document$file, line = document$lines[[line]])

# ---- Parse data ----

# The document's tokens, with each one's parent, and the expressions that are functions and pipes.
syntax_of <- function(document) {
  if (is.null(document$syntax)) {
    tokens <- if (length(document$statements)) utils::getParseData(document$statements)
    parent <- integer()
    parent[tokens$id] <- tokens$parent
    document$syntax <- list(
      tokens = tokens, parent = parent, pipes = tokens$parent[tokens$token == "PIPE"],
      functions = tokens$parent[tokens$token %in% c("FUNCTION", "'\\\\'")]
    )
  }
  document$syntax
}

code_of <- function(syntax, id) {
  text <- paste0("(", utils::getParseText(syntax$tokens, id), ")")
  tryCatch(parse(text = text, keep.source = FALSE)[[1L]][[2L]], error = function(e) NULL)
}

# The innermost function around an expression, or 0.
enclosing_function <- function(syntax, id) {
  while (id > 0L && !(id %in% syntax$functions)) id <- syntax$parent[[id]]
  max(id, 0L)
}

# For each mention of a name: its line, the call made there, and the body of the function around it.
mentions_in <- function(document, name) {
  if (!is.null(document$mentions[[name]])) return(document$mentions[[name]])
  syntax <- syntax_of(document)
  tokens <- syntax$tokens
  parent <- syntax$parent
  spellings <- paste0(c("", "\"", "'", "`"), name, c("", "\"", "'", "`"))
  is_name <- tokens$token %in% c("SYMBOL", "SYMBOL_FUNCTION_CALL", "STR_CONST")
  found <- which(is_name & tokens$text %in% spellings)
  call_at <- function(id) {
    call <- parent[[parent[[id]]]]
    if (call <= 0L) return("")
    piped <- parent[[call]] %in% syntax$pipes && call == max(which(parent == parent[[call]]))
    short_text(code_of(syntax, if (piped) parent[[call]] else call))
  }
  owner_at <- function(id) {
    owner <- enclosing_function(syntax, id)
    if (owner > 0L) code_text(code_of(syntax, owner)[[3L]]) else ""
  }
  document$mentions[[name]] <- list(
    line = as.integer(tokens$line1[found]), text = vapply(tokens$id[found], call_at, ""),
    owner = vapply(tokens$id[found], owner_at, "")
  )
}
