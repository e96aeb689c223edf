# Part of the recorder: the script's top-level variables, when it ends.

STORED_CLASSES <- strsplit(setting$stored_classes, "\\s+")[[1L]]

write_variables <- function() {
  assigned <- last_assignments()
  for (name in ls(globalenv())) {
    stored <- tryCatch(
      list(value = store_variable(name)),
      error = function(e) list(skipped = conditionMessage(e))
    )
    append_entry("variable", c(list(name = in_utf8(name)), stored, assigned[[name]]))
  }
  append_entry("all variables")
}

store_variable <- function(name) {
  if (bindingIsActive(name, globalenv())) stop("it is an active binding")
  value <- globalenv()[[name]]
  if (is.function(value)) stop("it is a function")
  foreign <- foreign_class(value)
  if (!is.null(foreign)) stop("it is or holds R's ", foreign)
  suppressWarnings(store(value))
}

# The class of the first thing in `x` that is neither plain data nor one of rport's results.
foreign_class <- function(x, depth = 0L) {
  if (is.object(x)) return(if (!(class(x)[[1L]] %in% STORED_CLASSES)) class(x)[[1L]])
  if (typeof(x) %in% c("NULL", "logical", "integer", "double", "character")) return(NULL)
  if (typeof(x) != "list") return(class(x)[[1L]])
  if (depth > MAX_DEPTH) return("deeply nested list")
  for (i in seq_along(x)) {
    foreign <- foreign_class(x[[i]], depth + 1L)
    if (!is.null(foreign)) return(foreign)
  }
}

# For each name, the place of the last assignment to it in the code that has run.
last_assignments <- function() {
  found <- do.call(c, lapply(documents, assignments_in))
  places <- new.env()
  for (at in order(vapply(found, `[[`, "", "order"), method = "radix")) {
    places[[found[[at]]$name]] <- found[[at]]$place
  }
  places
}

assignments_in <- function(document) {
  syntax <- syntax_of(document)
  tokens <- syntax$tokens
  reached <- if (identical(document, main)) running_span(main)[[2L]] else NA
  arrows <- which(tokens$token %in% c("LEFT_ASSIGN", "EQ_ASSIGN", "RIGHT_ASSIGN", "IN"))
  found <- lapply(arrows, function(row) {
    line <- tokens$line1[[row]]
    is_local <- !(tokens$text[[row]] %in% c("<<-", "->>")) &&
      enclosing_function(syntax, tokens$id[[row]]) > 0L
    name <- if (!is_local && !isTRUE(line > reached)) target_of(syntax, row)
    if (is.null(name)) return(NULL)
    # As text, these sort in the order of the run: a sourced file stands at its source() line.
    order <- paste(sprintf("%09d", c(document$opened_at, line)), collapse = " ")
    list(name = name, order = order, place = place_at(document, line))
  })
  Filter(length, found)
}

# The variable that an assignment changes: `x` in `names(x)[1] <- "a"`.
target_of <- function(syntax, row) {
  tokens <- syntax$tokens
  siblings <- which(tokens$parent == tokens$parent[[row]]) # In the order of the code.
  step <- if (tokens$token[[row]] == "RIGHT_ASSIGN") 1L else -1L
  target <- code_of(syntax, tokens$id[[siblings[[match(row, siblings) + step]]]])
  while (is.call(target) && length(target) > 1L) target <- target[[2L]]
  if ((is.name(target) || is.character(target)) && nzchar(as.character(target))) as.character(target)
}
