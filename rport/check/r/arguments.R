# Part of the recorder: learning a call's arguments without changing when they are evaluated.

# Unlike eval(), a promise adds no frame that return() or parent.frame() could see.
value_of <- function(code, env) {
  do.call(delayedAssign, list("value", code, env, environment()))
  value
}

is_missing <- function(symbol, frame) do.call(missing, list(symbol), envir = frame)

# R evaluates an argument when the function first needs it, which may be after some draws.
# To keep that order, arguments are observed as they are used. Those of a generic, or of a function
# that reads the code of its dots, cannot be, and are read at once: none of these functions draws.
take_arguments <- function(record, matched, caller) {
  spec <- record$spec
  frame <- record$frame
  given <- spec$formals
  if (!spec$eager) given <- given[given %in% c("...", names(matched))]
  for (name in given) {
    if (name == "...") {
      take_dots(record, frame)
      next
    }
    symbol <- as.name(name)
    if (is_missing(symbol, frame)) next
    written <- do.call(substitute, list(symbol, frame))
    at <- add_argument(record, name, written)
    if (spec$eager || !is.language(written) || identical(name, spec$filtered)) {
      record$arguments[at] <- list(frame[[name]])
    } else {
      shown <- defer(name, written, observer(record, at, matched[[name]], caller), frame)
      record$deferred[[name]] <- list(at = at, code = matched[[name]], env = caller, shown = shown)
    }
  }
}

take_dots <- function(record, frame) {
  written <- as.list(substitute(list(...), frame))[-1L]
  if (!length(written)) return()
  labels <- if (is.null(names(written))) character(length(written)) else names(written)
  dots <- lapply(paste0("..", seq_along(written)), as.name)
  original <- list2env(mget("...", frame), parent = baseenv())
  for (i in seq_along(written)) {
    if (identical(written[[i]], quote(expr = ))) next
    at <- add_argument(record, labels[[i]], written[[i]])
    if (!record$spec$eager) {
      dots[[i]] <- as.call(list(observer(record, at, dots[[i]], original)))
    } else if (labels[[i]] == "subset" && inherits(record$arguments[[1L]], "formula")) {
      record$skipped <- "`subset` is evaluated inside the data"
    } else {
      record$arguments[at] <- list(value_of(dots[[i]], frame))
    }
  }
  if (!record$spec$eager) {
    names(dots) <- names(written)
    record$dots <- original
    assign("...", do.call(function(...) get("..."), dots, envir = original), frame)
  }
}

add_argument <- function(record, name, written) {
  at <- length(record$written) + 1L
  record$arguments[[at]] <- NO_VALUE
  record$written[at] <- list(written)
  record$names[[at]] <- name
  at
}

observer <- function(record, at, code, env) {
  force(list(record, at, code, env))
  function(...) {
    outer <- current
    on.exit(current <<- outer)
    current <<- NULL
    start <- generator()
    value <- value_of(code, env)
    if (record$names[[at]] %in% record$spec$calls_back) value <- with_turns(value)
    record$arguments[at] <- list(value)
    if (record$spec$draws && !identical(start, generator())) {
      if (!identical(start, record$before)) {
        record$skipped <- "an argument draws random numbers in the middle of the call"
      }
      record$before <- generator()
    }
    value
  }
}

# Bind `name` to a promise whose value is observe(), and which substitute() shows as `written`
# wherever that is possible. Return what it shows.
defer <- function(name, written, observe, frame) {
  force(observe)
  stage <- new.env(hash = FALSE, parent = baseenv())
  head <- written
  while (is.call(head)) {
    head <- head[[1L]]
    if (is.call(head)) observe <- local({ inner <- observe; function(...) inner })
  }
  if (is.name(written)) {
    delayedAssign(as.character(written), observe(), assign.env = stage)
  } else if (is.name(head)) {
    stage[[as.character(head)]] <- observe
  }
  if (!is.name(head) || startsWith(as.character(head), "..")) written <- as.call(list(observe))
  do.call(delayedAssign, list(name, written, stage, frame))
  written
}

# A plot or a formula can keep the call's frame, and the script can save it: take the observers out.
release_arguments <- function(record, returned) {
  frame <- record$frame
  if (!is.null(record$dots)) list2env(mget("...", record$dots), frame)
  for (name in names(record$deferred)) {
    deferred <- record$deferred[[name]]
    value <- record$arguments[[deferred$at]]
    unused <- !is_value(value)
    holds_observer <- unused || is.call(deferred$shown) && is.function(deferred$shown[[1L]])
    if (holds_observer && identical(do.call(substitute, list(as.name(name), frame)), deferred$shown)) {
      if (unused) do.call(delayedAssign, list(name, deferred$code, deferred$env, frame))
      else assign(name, value, frame)
    }
    if (unused && (is.name(deferred$code) || !returned)) {
      record$arguments[deferred$at] <- list(peek(deferred$code, deferred$env))
    }
  }
}

# The value of an argument that the function did not get round to, if finding it runs none of
# the script's code: a variable, or base R's arithmetic on plain variables and constants.
peek <- function(code, env) {
  if (is.name(code)) return(peek_variable(code, env))
  if (!is.call(code)) return(code)
  name <- if (is.name(code[[1L]])) as.character(code[[1L]]) else ""
  harmless <- name %in% c("(", "c", ":", "+", "-", "*", "/", "%/%", "^")
  if (!harmless || !identical(peek_variable(code[[1L]], env), baseenv()[[name]])) return(NO_VALUE)
  tryCatch(condition = function(e) NO_VALUE, {
    operands <- lapply(as.list(code)[-1L], peek, env)
    stopifnot(vapply(operands, function(x) is.atomic(x) && !is.object(x), NA))
    do.call(baseenv()[[name]], operands)
  })
}

peek_variable <- function(symbol, env) {
  name <- as.character(symbol)
  while (!exists(name, env, inherits = FALSE)) {
    if (identical(env, emptyenv())) return(NO_VALUE)
    env <- parent.env(env)
  }
  if (bindingIsActive(name, env)) return(NO_VALUE)
  if (identical(env, topenv(env, NULL)) || !is.null(attr(env, "name"))) return(env[[name]])
  # In a function's frame, substitute() gives a promise's code and any other variable's value.
  if (is.language(do.call(substitute, list(symbol, env)))) NO_VALUE else env[[name]]
}
