# Part of the recorder: seeds, results that have none, and what else moves the generator.

seeded <- FALSE
# A package's own seed may last or not. This is the state that it would put back.
before_borrowed_seed <- NULL
# Where the last seed or recorded draw left the generator, and what may have moved it since.
accounted_state <- NULL
suspects <- list()
MAX_SUSPECTS <- 20L
# The state when the top-level statement began, and the functions that have drawn in it.
statement_state <- NULL
statement_draws <- list()

generator <- function() globalenv()$.Random.seed

account_for_generator <- function() {
  accounted_state <<- statement_state <<- generator()
  suspects <<- statement_draws <<- list()
}

update_seeded <- function() {
  was_put_back <- identical(list(generator()), before_borrowed_seed)
  if (is.null(generator()) || was_put_back) seeded <<- FALSE
}

# ---- Recorded calls ----

before_drawing <- function(record) {
  update_seeded()
  record$had_no_state <- is.null(generator())
  if (record$had_no_state) unwatched(set.seed(NULL)) # What R's first draw would do.
  record$before <- generator()
}

after_drawing <- function(record) {
  record$after <- generator()
  if (identical(record$after, record$before)) {
    if (record$had_no_state) rm(".Random.seed", envir = globalenv())
    return()
  }
  record$unseeded <- !seeded
  if (seeded && !record$had_no_state && !identical(record$before, accounted_state)) {
    unknown <- list(file = record$site$file, line = record$site$line, text = "(earlier code)")
    if (!length(suspects)) suspect("", unknown)
    for (event in suspects) write_event(event)
  }
  account_for_generator()
}

# ---- Other draws ----

is_new_draw <- function(spec) is.null(statement_draws[[spec$id]])

suspect <- function(id, site) {
  event <- event_at(site, "draw", id)
  if (length(suspects) < MAX_SUSPECTS) suspects[[event_key(event)]] <<- event
}

note_draw <- function(spec, origin, call) {
  if (!is_new_draw(spec)) return()
  update_seeded()
  if (origin$own) {
    suspect(spec$id, site_of(spec$name, call, origin))
  } else if (!is.null(origin$outer)) {
    suspect(outer_name(origin), outer_site(origin))
  }
  statement_draws[[spec$id]] <<- TRUE
}

# Compiled code draws through no function that is watched, so its statement is named instead.
end_statement_draws <- function(statement, place) {
  if (!identical(statement_state, generator()) && !length(statement_draws)) {
    site <- c(place, text = short_text(statement))
    if (".Random.seed" %in% all.names(statement)) {
      seeded <<- TRUE
      write_event(event_at(site, "seed", ""))
      account_for_generator()
    } else {
      suspect("", site)
    }
  }
  statement_state <<- generator()
  statement_draws <<- list()
}

# ---- Seeds ----

# `spec$argument` is the seed. A function that has none only chooses the generator.
note_seed <- function(spec, frame, origin, call) {
  if (!origin$own) return(note_borrowed_seed(spec, frame, origin, call))
  given <- Filter(function(name) !is_missing(as.name(name), frame), spec$formals)
  if (!length(given)) return()
  values <- lapply(structure(given, names = given), function(name) frame[[name]])
  site <- site_of(spec$name, call, origin)
  at_exit(frame, function(value) {
    if (identical(value, NO_VALUE)) return()
    labels <- ifelse(given == spec$formals[[1L]], "", paste0(given, "="))
    constants <- vapply(values, function(x) paste(deparse(x, control = NULL), collapse = ""), "")
    detail <- paste0(spec$name, "(", paste0(labels, constants, collapse = ", "), ")")
    if (length(spec$argument)) seeded <<- !is.null(values[[spec$argument]])
    before_borrowed_seed <<- NULL
    write_event(event_at(site, "seed", spec$id, detail))
    account_for_generator()
  })
}

note_borrowed_seed <- function(spec, frame, origin, call) {
  if (!length(spec$argument)) return()
  if (is.null(current)) note_draw(spec, origin, call)
  if (seeded || is_missing(as.name(spec$argument), frame) || is.null(frame[[spec$argument]])) return()
  before_borrowed_seed <<- list(generator())
  seeded <<- TRUE
  # A recorded call that sets a seed itself does not depend on the state that it found.
  if (is.environment(current)) accounted_state <<- current$before
}
