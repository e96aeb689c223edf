# Part of the recorder: giving each watched function its first statement, and taking it away again.

# A group is some functions of one package that share a role. "*" stands for all its exports.
groups <- local({
  rows <- read.dcf(file.path(folder, "functions"))
  lapply(seq_len(nrow(rows)), function(i) {
    group <- strsplit(rows[i, ], "\\s+")
    traits <- c("general", "draws", "prints", "eager", "incidental")
    group[traits] <- traits %in% group$traits
    group
  })
})
recorded_by_name <- local({
  recorded <- Filter(function(group) group$role == "recorded", groups)
  rev(structure(recorded, names = vapply(recorded, `[[`, "", "names")))
})
watched <- new.env() # By package::name.
nameable <- list()

# The statement holds no part of the recorder, and does nothing in an R that has none. So a function
# that gets into a file or to another process, inside an environment, still works there.
RECORDER <- quote(.AutoloadEnv$.rport)

first_statement <- function(spec) {
  hook <- if (spec$role == "recorded") quote(enter) else quote(notice)
  # .addCondHands is withCallingHandlers() without a frame that would show in error messages.
  listen <- function(classes, name) {
    handlers <- as.call(list(call("$", RECORDER, name)))
    bquote(.Internal(.addCondHands(.(classes), .(handlers), globalenv(), NULL, TRUE)))
  }
  action <- switch(spec$role,
    recorded = listen(c("warning", "error"), quote(listeners)),
    sources = listen("error", quote(failure_listeners)),
    views = bquote(return(invisible(.(if (length(spec$argument)) as.name(spec$argument))))),
    opens_device = quote(return(grDevices::pdf(NULL)))
  )
  call("if", bquote(!is.null(.(RECORDER)) && .(call("$", RECORDER, hook))(.(spec$id))), action)
}

# What the recorder knows of a function that it has changed, or NULL for any other.
spec_of <- function(fun) {
  code <- if (typeof(fun) == "closure") body(fun)
  if (!is.call(code) || length(code) != 3L || !(".rport" %in% all.names(code[[2L]]))) return(NULL)
  condition <- code[[2L]][[2L]]
  watched[[condition[[3L]][[2L]]]]
}

after_on_exit <- function(code) {
  if (!is.call(code) || !("on.exit" %in% all.names(code))) return(code)
  if (!identical(code[[1L]], quote(on.exit))) return(as.call(lapply(code, after_on_exit)))
  arm_again <- as.call(list(call("$", RECORDER, quote(arm)))) # R 3's bquote() skips such a call.
  bquote({
    .(code)
    if (!is.null(.(RECORDER))) .(arm_again)
  })
}

with_first_statement <- function(spec) {
  original <- spec$original
  code <- body(original)
  if (!is.null(recorded_by_name[[spec$name]])) code <- after_on_exit(code)
  code <- call("{", first_statement(spec), code)
  changed <- as.function(c(formals(original), list(code)), environment(original))
  kept <- attributes(original) # An S4 generic is a function with attributes.
  attributes(changed) <- kept[names(kept) != "srcref"]
  if (isS4(original)) asS4(changed) else changed
}

rebind <- function(name, value, env) {
  locked <- bindingIsLocked(name, env)
  unlockBinding(name, env)
  assign(name, value, env)
  if (locked) lockBinding(name, env)
}

# A primitive has no body to change. The script finds this in its place, and packages do not.
stand_in <- function(primitive, namespace) {
  eval(bquote(function(x, ...) .(primitive)(x, ...)), namespace)
}

# `holders` are the environments that may already have a copy of the function.
watch <- function(name, group, namespace, holders = list()) {
  id <- paste0(group$package, "::", name)
  if (!is.null(watched[[id]]) || !exists(name, namespace, inherits = FALSE)) return()
  original <- if (!bindingIsActive(name, namespace)) namespace[[name]]
  if (group$role == "named") return(nameable[[id]] <<- list(name = name, original = original))
  is_stood_in_for <- is.primitive(original) && group$role == "recorded"
  if (is_stood_in_for) original <- stand_in(original, namespace)
  if (typeof(original) != "closure" || !is.null(spec_of(original))) return()
  formals <- names(formals(original))
  spec <- list2env(c(group, list(id = id, name = name, original = original, formals = formals)))
  if (length(formals)) spec$first <- as.name(if (formals[[1L]] == "...") "..1" else formals[[1L]])
  if (length(spec$takes)) spec$filtered <- formals[[1L]]
  spec$eager <- spec$eager || "UseMethod" %in% all.names(body(original))
  spec$symbol <- as.name(name)
  watched[[id]] <- spec
  # The recorder's own use of a function must not pass for the script's.
  is_reached <- group$package == "base" && group$role %in% c("recorded", "unrecorded")
  if (is_reached && !exists(name, recorder, inherits = FALSE)) recorder[[name]] <- namespace[[name]]
  changed <- with_first_statement(spec)
  if (is_stood_in_for) assign(name, changed, .AutoloadEnv)
  for (env in c(namespace, holders)) {
    if (identical(get0(name, env, inherits = FALSE), original)) rebind(name, changed, env)
  }
}

watch_package <- function(package, ..., holders = list()) unwatched({
  namespace <- asNamespace(package)
  for (group in groups[group_packages == package]) {
    names <- group$names
    if (identical(names, "*")) {
      methods <- getNamespaceInfo(namespace, "S3methods")[, 3L]
      names <- setdiff(getNamespaceExports(namespace), c(group$except, methods))
    }
    for (name in names) watch(name, group, namespace, holders)
  }
  if (package != "base") write_about(package)
})

# Any package that is about to be attached may export a function with a recorded one's name.
watch_masks <- function(namespace) unwatched({
  group <- list(
    package = getNamespaceName(namespace)[[1L]], role = "unrecorded", general = FALSE,
    draws = FALSE, eager = FALSE
  )
  for (name in intersect(names(recorded_by_name), getNamespaceExports(namespace))) {
    # An S4 generic for `summary` or `print` gives plain data to R's own function, unseen.
    is_s4 <- isS4(get0(name, namespace, inherits = FALSE))
    if (!(is_s4 && recorded_by_name[[name]]$general)) watch(name, group, namespace)
  }
  FALSE
})

group_packages <- vapply(groups, `[[`, "", "package")

start_watching <- function() {
  assign(".rport", recorder, .AutoloadEnv)
  imports <- lapply(setdiff(loadedNamespaces(), "base"), function(name) parent.env(asNamespace(name)))
  holders <- c(imports, lapply(search()[-1L], as.environment))
  for (package in unique(group_packages)) {
    if (isNamespaceLoaded(package)) watch_package(package, holders = holders)
    setHook(packageEvent(package, "onLoad"), watch_package)
  }
  # A device that only another system has, such as `windows`, is stood in for.
  for (group in groups) for (name in if (group$role == "opens_device") group$names) {
    assign(name, eval(quote(function(...) grDevices::pdf(NULL)), baseenv()), .AutoloadEnv)
  }
}

# ---- What the script saves ----

MAX_RESTORED_DEPTH <- 20L

# `x` with each watched function in it as its package made it.
restored <- function(x, depth = 0L) {
  spec <- spec_of(x)
  if (!is.null(spec)) return(spec$original)
  if (depth > MAX_RESTORED_DEPTH || is.environment(x) || is.function(x)) return(x)
  if (typeof(x) %in% c("list", "language")) {
    parts <- as.list(unclass(x))
    for (i in which(vapply(parts, is.recursive, NA) | vapply(parts, is.object, NA))) {
      part <- restored(parts[[i]], depth + 1L)
      if (identical(part, parts[[i]])) next
      class <- oldClass(x)
      oldClass(x) <- NULL
      x[[i]] <- part
      oldClass(x) <- class
    }
  }
  held <- Filter(is.recursive, attributes(x))
  for (name in names(held)) {
    part <- restored(held[[name]], depth + 1L)
    if (!identical(part, held[[name]])) attr(x, name) <- part
  }
  x
}

restore_argument <- function(spec, frame) {
  if (is_missing(as.name(spec$argument), frame)) return(FALSE)
  object <- frame[[spec$argument]]
  clean <- restored(object)
  if (!identical(clean, object)) frame[[spec$argument]] <- clean
  FALSE
}

# The variables are named in the dots and in one argument, and are looked up in another.
restore_variables <- function(spec, frame) {
  names <- c(frame[[spec$argument[[1L]]]], as.character(substitute(list(...), frame))[-1L])
  home <- frame[[spec$argument[[2L]]]]
  if (!is.character(names) || !is.environment(home)) return(FALSE)
  clean <- new.env(parent = home)
  for (name in names[nzchar(names)]) {
    object <- get0(name, home)
    without_hooks <- restored(object)
    if (!identical(without_hooks, object)) clean[[name]] <- without_hooks
  }
  if (length(clean)) frame[[spec$argument[[2L]]]] <- clean
  FALSE
}
