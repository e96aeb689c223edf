# The recorder. R reads this file as its user profile, and then runs the script as Rscript does.
#
# Each watched function keeps its arguments and its body, and gains a first statement that tells
# the recorder of the call. So match.call(), parent.frame() and dispatch see what they always see.
# A finished call goes to a journal at once, where it survives quit() and even a crash; pack.R
# makes the recording from the journal. Only base R is used, and nothing is left in the workspace.
local(envir = new.env(parent = baseenv()), {
  folder <- Sys.getenv("RPORT_RECORDER")
  setting <- as.list(read.dcf(file.path(folder, "settings"))[1, ])
  rows <- read.dcf(file.path(folder, "functions"))
  watched <- lapply(seq_len(nrow(rows)), function(i) {
    row <- strsplit(rows[i, ], " ", fixed = TRUE)
    traits <- c("general", "draws", "prints")
    row[traits] <- traits %in% row$traits
    row
  })
  names(watched) <- rows[, "name"]
  for (part in c("lines.R", "journal.R")) {
    sys.source(file.path(Sys.getenv("RPORT_HOME"), part), environment(), keep.parse.data = TRUE)
  }

  # The watched call whose own code is running. Calls that it makes are not recorded.
  current <- NULL
  BUSY <- list()
  NO_VALUE <- new.env()

  # ---- Which calls are ours ----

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

  # Whether the user's code makes the call, itself or through sapply, do.call, purrr::map and such.
  from_user <- function(name, call, number, env) {
    head <- call[[1L]]
    # The console's own printing adds nothing: a result's print-out is recorded with the result.
    if (number == 1L && is.function(head)) return(FALSE)
    handed_over <- is.function(head) || !(name %in% all.names(head))
    parents <- sys.parents()
    while (isNamespace(home <- topenv(env, NULL))) {
      passes_on <- getNamespaceName(home) %in% c("base", "purrr", "parallel")
      number <- parents[[number]]
      if (!handed_over || !passes_on || number == 0L || parents[[number]] >= number) return(FALSE)
      env <- sys.frame(parents[[number]])
    }
    TRUE
  }

  is_ours <- function(spec, frame) {
    if (!length(spec$takes)) return(TRUE)
    first <- if (spec$formals[[1L]] == "...") quote(..1) else as.name(spec$formals[[1L]])
    if (do.call(missing, list(first), envir = frame)) return(FALSE)
    kind <- kind_of(value_of(first, frame))
    overridden <- exists(paste0(spec$name, ".", kind), globalenv(), inherits = FALSE)
    kind %in% spec$takes && !overridden
  }

  # ---- A call begins ----

  enter <- function(name) {
    if (!is.null(current) || journal$full) return(FALSE)
    frame <- parent.frame()
    spec <- watched[[name]]
    if (name == "as.matrix" && !inherits(frame$x, "dist")) return(FALSE) # A very frequent call.
    number <- sys.parent()
    call <- sys.call(number)
    caller <- parent.frame(2L)
    if (spec$general && !from_user(name, call, number, caller)) return(FALSE)
    if (!is_ours(spec, frame)) return(FALSE)

    record <- list2env(list(
      spec = spec, call = call, arguments = list(), written = character(), deferred = list()
    ))
    matched <- if (!spec$eager) match.call(sys.function(number), call, FALSE, caller)
    take_arguments(record, frame, matched, caller)
    record$line <- line_of(call, name, !identical(caller, globalenv()))
    record$unseeded <- spec$draws && is.null(generator())
    if (record$unseeded) set.seed(NULL) # What R's first draw would do.
    record$before <- generator()
    current <<- record
    TRUE
  }

  generator <- function() globalenv()$.Random.seed

  # Unlike eval(), a promise adds no frame that return() or parent.frame() could see.
  value_of <- function(code, env) {
    do.call(delayedAssign, list("value", code, env, environment()))
    value
  }

  # R evaluates an argument when the function first needs it, which may be after some draws.
  # To keep that order, arguments are observed as they are used. Those of a generic or of `table`
  # cannot be, and are read at once: none of these functions draws.
  take_arguments <- function(record, frame, matched, caller) {
    spec <- record$spec
    for (name in spec$formals) {
      if (name == "...") {
        take_dots(record, frame)
        next
      }
      symbol <- as.name(name)
      if (do.call(missing, list(symbol), envir = frame)) next
      written <- do.call(substitute, list(symbol, frame))
      at <- add_argument(record, name, written)
      if (spec$eager || !is.language(written) || identical(name, spec$filtered)) {
        record$arguments[at] <- list(frame[[name]])
      } else {
        record$deferred[[name]] <- list(at, matched[[name]], caller)
        defer(name, written, observer(record, at, matched[[name]], caller), frame)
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
      } else if (labels[[i]] == "subset") {
        record$skipped <- "`subset` is evaluated inside the data"
      } else {
        record$arguments[at] <- list(value_of(dots[[i]], frame))
      }
    }
    if (!record$spec$eager) {
      names(dots) <- names(written)
      assign("...", do.call(function(...) get("..."), dots, envir = original), frame)
    }
  }

  add_argument <- function(record, name, written) {
    at <- length(record$written) + 1L
    record$arguments[[at]] <- NO_VALUE
    record$written[[at]] <- short_text(written)
    names(record$written)[[at]] <- name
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

  # Bind `name` to a promise that substitute() shows as `written` but whose value is observe().
  defer <- function(name, written, observe, frame) {
    force(observe)
    stage <- new.env(parent = baseenv())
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
    if (!is.name(head) || grepl("^[.][.][0-9]+$", head)) written <- as.call(list(observe))
    do.call(delayedAssign, list(name, written, stage, frame))
  }

  # ---- A call ends ----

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
    record <- current
    if (!is.environment(record)) return()
    if (is.null(record$frame)) record$frame <- frame
    if (!identical(record$frame, frame)) return()
    turn <- record$turn <- sum(record$turn, 1L)
    finish <- function(value) if (turn == record$turn) leave(record, value)
    do.call(on.exit, list(as.call(list(finish, call("returnValue", NO_VALUE))), TRUE), envir = frame)
  }

  leave <- function(record, value) {
    force(value)
    current <<- BUSY
    on.exit(current <<- NULL)
    record$frame <- NULL
    record$after <- generator()
    if (record$unseeded && identical(record$after, record$before)) {
      rm(".Random.seed", envir = globalenv())
    }
    for (each in record$deferred) {
      unused <- identical(record$arguments[[each[[1L]]]], NO_VALUE)
      if (unused && (is.name(each[[2L]]) || identical(value, NO_VALUE))) {
        record$arguments[each[[1L]]] <- list(peek(each[[2L]], each[[3L]]))
      }
    }
    write_call(record, value)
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

  # ---- Putting the first statement in place ----

  after_on_exit <- function(code) {
    if (!is.call(code) || !("on.exit" %in% all.names(code))) return(code)
    if (identical(code[[1L]], quote(on.exit))) return(call("{", code, as.call(list(arm))))
    as.call(lapply(code, after_on_exit))
  }

  watch <- function(name, namespace) {
    original <- get0(name, namespace, inherits = FALSE)
    if (typeof(original) != "closure") return()
    formals <- names(formals(original))
    watched[[name]]$formals <<- formals
    watched[[name]]$filtered <<- if (length(watched[[name]]$takes)) formals[[1L]]
    watched[[name]]$eager <<- name == "table" || "UseMethod" %in% all.names(body(original))
    changed <- original
    # .addCondHands is withCallingHandlers() without a frame that would show in error messages.
    body(changed) <- bquote({
      if (.(enter)(.(name))) {
        .(arm)()
        .Internal(.addCondHands(c("warning", "error"), .(listeners)(), globalenv(), NULL, TRUE))
      }
      .(after_on_exit(body(original)))
    })
    imports <- lapply(loadedNamespaces(), function(each) parent.env(asNamespace(each)))
    for (env in c(namespace, imports, lapply(search()[-1L], as.environment))) {
      if (identical(get0(name, env, inherits = FALSE), original)) {
        locked <- bindingIsLocked(name, env)
        unlockBinding(name, env)
        assign(name, changed, env)
        if (locked) lockBinding(name, env)
      }
    }
  }

  watch_package <- function(package, ...) {
    outer <- current
    on.exit(current <<- outer)
    current <<- BUSY
    for (spec in watched) if (spec$package == package) watch(spec$name, asNamespace(package))
    write_about(package)
  }

  for (package in unique(rows[, "package"])) {
    if (isNamespaceLoaded(package)) watch_package(package)
    setHook(packageEvent(package, "onLoad"), watch_package)
  }

  # R would have read the user's profile in place of this file. Child processes do so again.
  Sys.unsetenv(c("RPORT_RECORDER", "R_PROFILE_USER"))
  profiles <- c(".Rprofile", "~/.Rprofile")
  if (nzchar(own <- Sys.getenv("RPORT_USER_PROFILE"))) Sys.setenv(R_PROFILE_USER = profiles <- own)
  if (any(there <- file.exists(profiles))) source(profiles[there][[1L]])
  invisible(addTaskCallback(next_statement))
})
