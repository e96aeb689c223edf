# Part of the recorder: calls that are noticed but not stored. watched.toml explains each role.

# The first statement of such a function calls this. What TRUE does depends on the role.
notice <- function(id) {
  spec <- watched[[id]]
  frame <- parent.frame()
  number <- sys.parent()
  # These count wherever the call comes from.
  switch(spec$role,
    reads = return(note_reading(spec, frame)),
    sources = return(note_source(spec, frame, number)),
    saves = return(restore_argument(spec, frame)),
    saves_variables = return(restore_variables(spec, frame)),
    attaches = return(watch_masks(asNamespace(frame[[spec$argument]])))
  )
  if (!is.null(current)) {
    if (spec$role == "seeds" && is.environment(current)) note_borrowed_seed(spec, frame)
    return(FALSE)
  }
  if (spec$role == "draws" && !is_new_draw(spec)) return(FALSE)
  caller <- parent.frame(2L)
  if (spec$role == "unrecorded" && identical(package_of(caller), spec$package)) return(FALSE)

  call <- sys.call(number)
  origin <- origin_of(spec, call, number, caller)
  switch(spec$role,
    seeds = note_seed(spec, frame, origin, call),
    draws = note_draw(spec, origin, call),
    unrecorded = note_unrecorded(spec, frame, origin, call),
    elsewhere = note_call("elsewhere", spec, origin, call),
    runs = if (starts_r(spec, frame)) note_call("elsewhere", spec, origin, call),
    views = ,
    opens_device = {
      note_call("viewer", spec, origin, call)
      return(TRUE)
    }
  )
  FALSE
}

# ---- Events ----

written_events <- new.env()

event_at <- function(site, kind, id, detail = "") {
  list(kind = kind, fun = id, text = site$text, file = site$file, line = site$line, detail = detail)
}

event_key <- function(event) paste(event$kind, event$fun, event$file, event$line)

# Seeds and draws come on every turn of a loop, and leave room for the events that come once.
write_event <- function(event, limit = MAX_CALLS / 2) {
  open_journal()
  if (journal$events >= limit) return()
  journal$events <- journal$events + 1
  append_entry("event", event)
}

write_event_once <- function(event) {
  key <- event_key(event)
  if (is.null(written_events[[key]])) write_event(event, MAX_CALLS)
  written_events[[key]] <- TRUE
}

note_call <- function(kind, spec, origin, call) {
  if (origin$own) {
    write_event_once(event_at(site_of(spec$name, call, origin), kind, spec$id))
  } else {
    note_inner_call(spec, origin, kind)
  }
}

# A package that clusters on the script's behalf is something that a port needs too.
note_inner_call <- function(spec, origin, kind = "unrecorded") {
  if (is.null(origin$outer)) return()
  outer <- spec_of(sys.function(origin$outer))
  if (identical(outer$role, kind)) return() # It has been noted for itself.
  if (identical(mask$spec$id, outer_name(origin))) return()
  write_event_once(event_at(outer_site(origin), kind, outer_name(origin), spec$id))
}

starts_r <- function(spec, frame) {
  !is_missing(as.name(spec$argument), frame) &&
    any(grepl("(^|[/\\\\\"' ])(R|Rscript)([.]exe)?([\"' ]|$)", frame[[spec$argument]]))
}

note_reading <- function(spec, frame) {
  mode <- if ("open" %in% spec$formals) frame$open
  if (is.character(mode) && any(grepl("^[wa]", mode))) return(FALSE)
  for (name in intersect(spec$argument, spec$formals)) {
    path <- if (!is_missing(as.name(name), frame)) users_file(frame[[name]])
    if (!is.null(path)) note_file(path, "data")
  }
  FALSE
}

# ---- Functions that have the name of a recorded one ----

# The one that is running. If all that it does is to pass the call on, that call is the script's.
mask <- NULL

note_unrecorded <- function(spec, frame, origin, call) {
  masked <- recorded_by_name[[spec$name]]
  if (is.null(masked) || !origin$own) {
    if (origin$own || !(spec$general || isTRUE(masked$general))) {
      note_call("unrecorded", spec, origin, call)
    }
    return()
  }
  if (masked$general && !is_taken(spec, frame, masked$takes)) return()
  mask <<- list2env(list(
    spec = spec, site = site_of(spec$name, call, origin), frame = frame, outer = mask,
    finish = leave_mask, turn = 0L
  ))
  arm(frame)
}

# The arguments' code is the mask's own. The script's code for them, or else their values, say more.
pass_through_mask <- function(record, value) {
  masking <- record$mask
  masking$passed_on <- list(value)
  for (at in seq_along(record$written)) {
    name <- record$names[[at]]
    argument <- record$arguments[[at]]
    if (name %in% masking$spec$formals && !is_missing(as.name(name), masking$frame)) {
      record$written[at] <- list(do.call(substitute, list(as.name(name), masking$frame)))
    } else if (!identical(argument, NO_VALUE)) {
      record$written[at] <- list(argument)
    }
  }
}

leave_mask <- function(record, value) {
  mask <<- record$outer
  if (!identical(record$passed_on, list(value))) {
    write_event_once(event_at(record$site, "unrecorded", record$spec$id))
  }
}
