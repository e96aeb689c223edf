# Part of the recorder: the line of the script that a call stands on.
#
# Rscript keeps no source, so the script is parsed here once more, and a call is looked up by its
# text: in the top-level statement that is running, or else in a function defined before it.

statements <- tryCatch(parse(Sys.getenv("RPORT_SCRIPT"), keep.source = TRUE), error = function(e) NULL)
spans <- lapply(attr(statements, "srcref"), function(each) as.integer(each)[c(1L, 3L)])
running <- 1L
mentions <- NULL

next_statement <- function(finished, ...) {
  # R does not report a statement that failed under options(error = ).
  ahead <- running + 0:20
  for (at in ahead[ahead <= length(statements)]) {
    if (identical(opening(statements[[at]]), opening(finished))) {
      running <<- at + 1L
      break
    }
  }
  TRUE
}

opening <- function(code) deparse(code, nlines = 2L, control = NULL)

line_of <- function(call, name, in_function) {
  if (running > length(spans)) return(NA_integer_)
  if (is.null(mentions)) mentions <<- find_mentions()
  span <- spans[[running]]
  same_name <- mentions[[name]]
  here <- same_name$line >= span[[1L]] & same_name$line <= span[[2L]]
  exact <- same_name$text == short_text(call)
  before <- in_function & same_name$line < span[[1L]] & same_name$in_function
  line <- same_name$line
  later <- exact & line > span[[2L]] & !is.null(getOption("error")) # `running` may have failed.
  found <- c(line[exact & here], rev(line[exact & before]), line[later], line[here])
  c(found, rev(line[before]), span)[[1L]]
}

# For each watched name: the lines that mention it, and the call made there.
find_mentions <- function() {
  outer <- current
  on.exit(current <<- outer)
  current <<- BUSY
  tokens <- utils::getParseData(statements)
  parent <- integer()
  parent[tokens$id] <- tokens$parent
  pipes <- tokens$parent[tokens$token == "PIPE"]
  functions <- tokens$parent[tokens$token %in% c("FUNCTION", "'\\\\'")]
  is_name <- tokens$token %in% c("SYMBOL", "SYMBOL_FUNCTION_CALL")
  found <- tokens[is_name & tokens$text %in% names(watched), ]
  call_text <- function(id) {
    call <- parent[[parent[[id]]]]
    if (call <= 0L) return("")
    piped <- parent[[call]] %in% pipes && call == max(which(parent == parent[[call]]))
    text <- utils::getParseText(tokens, if (piped) parent[[call]] else call)
    tryCatch(short_text(str2lang(paste0("(", text, ")"))[[2L]]), error = function(e) "")
  }
  in_function <- function(id) {
    while (id > 0L && !(id %in% functions)) id <- parent[[id]]
    id > 0L
  }
  lapply(split(found, found$text), function(each) {
    list(
      line = each$line1,
      text = vapply(each$id, call_text, ""),
      in_function = vapply(each$id, in_function, NA)
    )
  })
}
