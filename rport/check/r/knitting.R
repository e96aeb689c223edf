# Part of the recorder: having knitr run an R Markdown or Quarto file, through its public hooks.

knit_script <- function() {
  if (!requireNamespace("knitr", quietly = TRUE)) {
    stop("this file is run by knitr. In R: install.packages(\"knitr\")", call. = FALSE)
  }
  scratch <- tempfile("knit")
  dir.create(scratch)
  text <- readLines(main_path, encoding = "UTF-8", warn = FALSE)
  if (any(startsWith(text, "params:"))) {
    assign("params", lapply(knitr::knit_params(text), `[[`, "value"), globalenv())
  }
  knitr::pat_md()
  knitr::render_markdown()
  # rmarkdown and Quarto stop at an error unless the chunk allows it, though knit() alone does not.
  knitr::opts_chunk$set(error = FALSE, screenshot.force = FALSE, dev = "pdf")
  knitr::opts_hooks$set(engine = function(options) {
    if (identical(options$eval, FALSE)) lines_in_input(options$code) # Move past the chunk.
    # A cached chunk would not run, and its calls would go unchecked. No figure is left behind.
    options[c("cache", "tidy", "fig.path")] <- list(0, FALSE, file.path(scratch, "figure-"))
    options
  })
  evaluate <- knitr::knit_hooks$get("evaluate")
  evaluate_inline <- knitr::knit_hooks$get("evaluate.inline")
  knitr::knit_hooks$set(
    evaluate = function(code, ...) run_piece(code, lines_in_input, evaluate(code, ...)),
    evaluate.inline = function(code, ...) {
      run_piece(code, inline_in_input, evaluate_inline(code, ...))
    }
  )
  setwd(dirname(main_path))
  options(device = function(...) grDevices::pdf(NULL))
  output <- file.path(scratch, "document.md")
  knitr::knit(main_path, output, quiet = TRUE, envir = globalenv(), encoding = "UTF-8")
  writeLines(readLines(output, warn = FALSE))
}

run_piece <- function(code, find_lines, evaluation) {
  code <- unlist(strsplit(paste0(code, "\n"), "\n", fixed = TRUE))
  number <- sys.nframe()
  unwatched(open_document(knitted_input()$path, code, find_lines(code), number))
  withCallingHandlers(evaluation, error = note_failure)
}

# ---- Where knitr's code stands in its file ----

knitted_inputs <- new.env()

# The document or child that knitr is in, with the last line that it is known to have passed.
knitted_input <- function() {
  path <- normalizePath(knitr::current_input(dir = TRUE) %or% main_path, "/", FALSE)
  if (!file.exists(path)) path <- main_path
  if (is.null(knitted_inputs[[path]])) {
    note_file(path, "script")
    text <- without_margin(readLines(path, encoding = "UTF-8", warn = FALSE))
    knitted_inputs[[path]] <- list2env(list(path = path, text = text, passed = 0L))
  }
  knitted_inputs[[path]]
}

without_margin <- function(lines) gsub("^[\t >]+|\\s+$", "", lines, useBytes = TRUE)

lines_in_input <- function(code) {
  input <- knitted_input()
  code <- without_margin(sub("^## ", "", code)) # knitr comments out what `eval = c(1, 3)` skips.
  text <- sub("^## ", "", input$text, useBytes = TRUE)
  follows_header <- c(FALSE, grepl("^(```+ *[{]|#[|])", text[-length(text)], useBytes = TRUE))
  for (start in which(text == code[1L] & follows_header & seq_along(text) > input$passed)) {
    lines <- start + seq_along(code) - 1L
    if (isTRUE(all(text[lines] == code))) {
      input$passed <- max(lines)
      return(lines)
    }
  }
  # The chunk takes code from another, so each line is looked for by itself.
  ahead <- seq_along(text) > input$passed
  candidates <- c(which(ahead), which(!ahead))
  candidates[match(code, text[candidates])]
}

inline_in_input <- function(code) {
  input <- knitted_input()
  holding <- grepl(without_margin(code[[1L]]), input$text, fixed = TRUE, useBytes = TRUE)
  is_inline <- grepl("`(r[ #]|[{]r[}])", input$text, useBytes = TRUE)
  line <- which(holding & is_inline & seq_along(holding) >= input$passed)[1L]
  if (!is.na(line)) input$passed <- line
  line + seq_along(code) - 1L
}
