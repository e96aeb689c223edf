# read.table, read.csv, read.csv2 and read.delim, on synthetic files.
source("inputs.R")

some_of <- function(choices, n) choices[between(1, length(choices), n)]
words <- c("a", "B", "None", "null", "N/A", "NA", "", " ", "x y", "é", "서울", "T", "1", "-", " pad ", "a,b",
           "a;b", "O'Neil", "say \"hi\"", "two\nlines", "#1", "back\\slash", "nan", "true")
odd_numbers <- c("1e5", "1E-3", ".5", "5.", "+3", "-0", "007", " 2", "2 ", "Inf", "-inf", "NaN", "0x1F",
                 "2147483647", "2147483648", "1e400", "1e-320", "12345678901234567890", "", "NA")
titles <- c("a", "b", "a", "x y", "x.y", "2nd", "", "é", "if", "NA", "_u", ".1", "a.1", "X", "%", " c ")

some_column <- function(n) {
  x <- pick(
    sprintf(paste0("%.", between(0, 12), "f"), normal(n) * 10^between(-2, 5)),
    sprintf(paste0("%.", between(1, 20), "g"), normal(n) * 10^between(-30, 30, n)),
    as.character(between(-5, 200, n)), some_of(odd_numbers, n), some_of(words, n), some_of(words[1:7], n),
    some_of(c("T", "F", "TRUE", "FALSE"), n), paste0("id", seq_len(n)), as.character(seq_len(n))
  )
  if (chance(0.3)) x[uniform(n) < 0.2] <- pick("NA", "", "-")
  if (n > 100 && chance(0.3)) x[n] <- pick("late", "0.12345678901234567890123456789", "T")
  x
}

quoted <- function(x, sep, always) {
  needs <- always | grepl(paste0("[\"'#\n", sep, if (sep == "") " ", "]"), x) | (sep == "" & x == "")
  ifelse(needs, paste0('"', gsub('"', if (sep == "") '\\"' else '""', x, fixed = TRUE), '"'), x)
}

some_file <- function(n, p, sep, dec) {
  columns <- lapply(seq_len(p), function(j) quoted(chartr(".", dec, some_column(n)), sep, chance(0.15)))
  header <- quoted(some_of(titles, p), sep, chance(0.3))
  if (chance(0.15)) columns <- c(list(sprintf("row%d", seq_len(n))), columns)
  between_fields <- if (sep == "") pick(" ", "\t", "   ") else sep
  rows <- if (n) do.call(paste, c(columns, sep = between_fields))
  lines <- c(paste(header, collapse = between_fields), rows)
  if (chance(0.2)) lines <- append(lines, pick("", "", "1", "# note"), between(1, length(lines)))
  path <- tempfile()
  output <- if (chance(0.05)) gzfile(path, "wb") else file(path, "wb")
  writeLines(lines, output, sep = pick("\n", "\n", "\r\n"), useBytes = TRUE)
  close(output)
  path
}

for (i in seq_len(count)) {
  n <- pick(some_size(0, 20), some_size(0, 20), between(90, 130))
  p <- between(1, 5)
  style <- between(1, 4)
  reader <- list(read.csv, read.csv2, read.delim, read.table)[[style]]
  path <- some_file(n, p, c(",", ";", "\t", "")[style], if (style == 2) "," else ".")
  options <- list(
    header = chance(0.7), na.strings = pick("", c("NA", "-"), c("None", "1")), check.names = FALSE,
    stringsAsFactors = TRUE, row.names = pick(1, p, "a", NULL), strip.white = TRUE, nrows = between(1, 8),
    skip = 1, fill = chance(0.5), comment.char = pick("#", ""), as.is = pick(1, FALSE), tryLogical = FALSE,
    colClasses = pick("character", "factor", c(NA, "character"), c(a = "factor")), numerals = "no.loss",
    col.names = some_of(titles, p), blank.lines.skip = FALSE, quote = pick("\"'", "\"")
  )
  attempt(do.call(reader, c(list(path), options[uniform(length(options)) < 0.1])))
  unlink(path)
}
