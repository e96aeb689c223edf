# Part of the recorder: what a function that is an argument, such as `hclustfun`, takes and returns.
# No text of a recording is ever run, so a replay looks R's answers up.

MAX_CALLBACK_BYTES <- 2^26

# A copy of `fun` that notes its turns. It is no wrapper, so parent.frame() sees what it always sees.
with_turns <- function(fun) {
  if (typeof(fun) != "closure" || isS4(fun)) return(fun)
  is_own <- is.null(package_of(environment(fun)))
  log <- list2env(list(turns = list(), begun = 0L, bytes = 0, is_own = is_own))
  code <- call("{", as.call(list(begin_turn, log)), body(fun))
  noting <- as.function(c(formals(fun), list(code)), environment(fun))
  structure(noting, rport_log = log, rport_name = function_name(fun))
}

begin_turn <- function(log) {
  frame <- parent.frame()
  log$begun <- log$begun + 1L
  if (log$bytes > MAX_CALLBACK_BYTES) return()
  given <- list()
  for (name in names(formals(sys.function(sys.parent())))) {
    if (name == "...") given <- c(given, value_of(quote(list(...)), frame))
    else if (!is_missing(as.name(name), frame)) given <- c(given, list(frame[[name]]))
  }
  outer <- current
  start <- generator()
  if (log$is_own) current <<- NULL # The script's code runs, and its calls are recorded too.
  at_exit(frame, function(value) {
    current <<- outer
    if (identical(value, NO_VALUE) || !identical(start, generator())) return()
    turn <- list(arguments = unname(given), value = value)
    log$bytes <- log$bytes + unclass(utils::object.size(turn))
    log$turns[[length(log$turns) + 1L]] <- turn
  })
}

# The turns are stored only if all are known: none failed, drew random numbers or passed the limit.
plain_function <- function(fun) {
  log <- attr(fun, "rport_log", TRUE)
  if (is.null(log)) return(marked(function_name(fun), "function"))
  turns <- if (length(log$turns) == log$begun) plain(log$turns)
  structure(marked(attr(fun, "rport_name"), "function"), turns = turns)
}
