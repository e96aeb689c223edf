# Part of the recorder: whether the script's own code makes a call, or which package does.

# Packages whose functions only call what they are handed: sapply, do.call, purrr::map and such.
PASSING_ON <- strsplit(setting$passing_on, "\\s+")[[1L]]
NOT_TRACED <- list(own = FALSE)

package_of <- function(env) {
  home <- topenv(env, NULL)
  if (isNamespace(home)) getNamespaceName(home)[[1L]]
}

# The call in frame `number` came from the environment `caller`. The answer has
#   own    whether the script's code makes it, itself or by handing the function to another
#   user   the frame of the script's function that led to it, or 0 at the top level
#   outer  if it is not own: the frame of the package's function that the script called
#   mask   the function of the same name that the script called, which passes the call on
origin_of <- function(spec, call, number, caller) {
  head <- call[[1L]]
  # The console's own printing adds nothing: a result's print-out is recorded with the result.
  if (number == 1L && is.function(head)) return(NOT_TRACED)
  is_top_level <- identical(caller, globalenv())
  if (is_top_level || is.null(package_of(caller))) {
    if (is_evaluated_by_package(number)) return(NOT_TRACED)
    return(list(own = TRUE, user = if (is_top_level) 0L else sys.parents()[[number]]))
  }

  handed_over <- is.function(head) || !(spec$name %in% all.names(head))
  may_be_masked <- identical(mask$spec$name, spec$name)
  # Packages call the general functions all the time, so this has to be quick.
  is_routine <- spec$general && !handed_over && !may_be_masked
  if (is_routine && !(spec$draws && is_new_draw(spec))) return(NOT_TRACED)

  origin <- trace_to_script(number, spec$name)
  if (is.null(origin$outer)) {
    origin$own <- handed_over && !origin$named_inside
  } else if (may_be_masked && outer_name(origin) == mask$spec$id) {
    origin$mask <- mask
  } else if (handed_over && !spec$general && is.null(spec_of(sys.function(origin$outer)))) {
    origin$own <- spec$name %in% all.names(sys.call(origin$outer)) # As in plyr::llply(x, cutree).
  }
  origin
}

# A listed function may build a call and evaluate it in its caller's environment.
is_evaluated_by_package <- function(number) {
  evaluation <- number - 2L # eval() takes two frames.
  if (evaluation < 2L || !identical(sys.function(evaluation), eval)) return(FALSE)
  builder <- sys.parents()[[evaluation]]
  builder > 0L && identical(spec_of(sys.function(builder))$role, "unrecorded")
}

# `named_inside` says whether a package's code chose the function, as in lapply(columns, summary).
trace_to_script <- function(number, name) {
  parents <- sys.parents()
  origin <- list(own = FALSE, named_inside = FALSE)
  repeat {
    call <- sys.call(number)
    # A caller that has already returned is no frame's, and R then gives the frame's own number.
    number <- origin$user <- min(parents[[number]], number - 1L)
    package <- if (number > 0L) package_of(sys.frame(number))
    if (is.null(package)) return(origin)
    if (name %in% all.names(call)) origin$named_inside <- TRUE
    if (!(package %in% PASSING_ON)) origin$outer <- number
  }
}

# As package::name. A method has its generic's name.
outer_name <- function(origin) {
  if (is.null(origin$outer)) return("base::")
  frame <- sys.frame(origin$outer)
  spec <- spec_of(sys.function(origin$outer))
  if (!is.null(spec)) return(spec$id)
  head <- sys.call(origin$outer)[[1L]]
  name <- if (is.function(head)) "(a function)" else rev(c("", all.names(head)))[[1L]]
  paste0(package_of(frame), "::", get0(".Generic", frame, inherits = FALSE, ifnotfound = name)[[1L]])
}

outer_site <- function(origin) {
  call <- sys.call(origin$outer)
  site_of(sub(".*::", "", outer_name(origin)), call, origin)
}
