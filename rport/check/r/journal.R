# Part of the recorder: the journal, a file to which each entry is added as soon as it is known.

NO_PROCESS <- -1L
journal <- list2env(list(pid = NO_PROCESS, full = FALSE))
MAX_CALLS <- as.numeric(setting$max_calls)
MAIN_PROCESS <- Sys.getpid()

# The recorder's own reading and writing goes past the hooks that these will get.
file <- base::file
serialize <- base::serialize

# A forked process, as under mclapply, keeps a journal of its own.
open_journal <- function() {
  if (journal$pid == Sys.getpid()) return()
  name <- if (journal$pid == NO_PROCESS) "journal" else paste0("journal-", Sys.getpid())
  list2env(list(pid = Sys.getpid(), calls = 0, events = 0, count = 0L, bytes = 0), journal)
  journal$path <- file.path(folder, name)
  journal$descriptions <- 0L
  journal$fresh <- list()
  journal$has_large <- FALSE
  forget()
}

# journal.py reads these. The values that were stored since the last entry go with this one.
append_entry <- function(kind, content = NULL) {
  output <- file(journal$path, "ab")
  on.exit(close.connection(output))
  if (journal$has_large) serialize(list("large", NULL), output, FALSE, xdr = FALSE, version = 2L)
  entry <- c(list(kind, content), journal$fresh)
  journal$fresh <- list()
  journal$has_large <- FALSE
  serialize(entry, output, FALSE, xdr = FALSE, version = 2L)
}

write_about <- function(packages) {
  open_journal()
  versions <- vapply(setdiff(packages, "base"), function(name) getNamespaceVersion(name)[[1L]], "")
  append_entry("about", c(if ("base" %in% packages) about_r(), versions))
}

about_r <- function() {
  # The library's own folder can name the BLAS. The rest of its path is the user's business.
  blas <- sub(".*/([^/]+/[^/]+)$", "\\1", extSoftVersion()[["BLAS"]])
  c(
    R = paste(R.version$major, R.version$minor, sep = "."), platform = R.version$platform,
    os = paste(Sys.info()[c("sysname", "release")], collapse = " "),
    LAPACK = La_version(), BLAS = if (nzchar(blas)) blas else "R's own",
    sizeof.longdouble = .Machine$sizeof.longdouble, collation = Sys.getlocale("LC_COLLATE")
  )
}

# R calls this when it exits: at the script's end, at quit(), and after an error.
script_ends <- function(...) {
  if (Sys.getpid() != MAIN_PROCESS) return()
  current <<- BUSY
  write_about(sort(setdiff(loadedNamespaces(), "base")))
  append_entry("stopped", stopping_place())
  if (as.logical(setting$variables)) write_variables()
}

# ---- Files that the script reads ----

START <- normalizePath(getwd(), "/")
SYSTEM_FOLDERS <- c("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share/zoneinfo")
noted_files <- new.env()

# From the folder where the script started, if the file is in there.
shown_path <- function(path) {
  inside <- startsWith(path, paste0(START, "/"))
  in_utf8(if (inside) substring(path, nchar(START) + 2L) else path)
}

# The full path of a file of the user's, or NULL for a URL, a device or a part of R or a package.
users_file <- function(path) {
  if (!is.character(path) || length(path) != 1L || is.na(path) || nchar(path, "bytes") > 1024L) {
    return(NULL)
  }
  if (!file.exists(path) || dir.exists(path)) return(NULL)
  path <- normalizePath(path, "/", FALSE)
  foreign <- c(normalizePath(c(folder, R.home(), .libPaths()), "/"), SYSTEM_FOLDERS)
  if (!any(startsWith(path, paste0(foreign, "/")))) path
}

# journal.py hashes these files when R has ended. By the stamp, it sees if they changed since.
note_file <- function(path, role) {
  if (!is.null(noted_files[[path]])) return()
  noted_files[[path]] <- TRUE
  output <- file(file.path(folder, "files"), "ab")
  on.exit(close(output))
  stamp <- sprintf(c("%.0f", "%.6f"), c(file.size(path), as.numeric(file.mtime(path))))
  writeBin(c(in_utf8(path), shown_path(path), role, stamp), output, useBytes = TRUE)
}
