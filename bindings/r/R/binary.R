# Finds and runs the program.

# This must equal packageInterface in cmd/specgrid/version.go.
program_interface <- 2L
checked <- new.env()

sg_binary <- function() {
  name <- if (.Platform$OS.type == "windows") "specgrid.exe" else "specgrid"
  places <- c(Sys.getenv("SPECGRID_BINARY"), system.file("bin", name, package = "specgrid"), unname(Sys.which("specgrid")))
  path <- places[nzchar(places)][1]
  if (is.na(path) || !file.exists(path)) {
    fail("the program specgrid is missing: put it on the PATH, set SPECGRID_BINARY to its path, or install this package again with Go")
  }
  build <- list(path, file.mtime(path))
  if (!identical(checked$build, build)) {
    check_version(path)
    checked$build <- build
  }
  path
}

check_version <- function(path) {
  answer <- processx::run(path, "interface", error_on_status = FALSE)
  if (answer$status != 0 || !identical(jsonlite::parse_json(answer$stdout)$interface, program_interface)) {
    version <- trimws(processx::run(path, "--version", error_on_status = FALSE)$stdout)
    fail(sprintf(
      "%s is %s, which does not work with version %s of this package: install both from the same release",
      path, version, utils::packageVersion("specgrid")
    ))
  }
}

fail <- function(message, class = NULL) stop(errorCondition(message, class = c(class, "specgrid_error")))

refuse <- function(...) fail(paste0(...), "specgrid_input_error")

# In the C locale, enc2utf8 would spell the bytes of typed text as <c3><a9>.
utf8 <- function(x) {
  x <- as.character(x)
  Encoding(x[Encoding(x) == "unknown" & validUTF8(x)]) <- "UTF-8"
  enc2utf8(x)
}

write_text <- function(text, path) {
  writeLines(utf8(text), path, useBytes = TRUE)
  path
}

# R's own reader of numbers can be off in the last digit, and that of jsonlite is not.
read_numbers <- function(text) {
  numbers <- suppressWarnings(as.numeric(text))
  finite <- is.finite(numbers)
  numbers[finite] <- as.numeric(unlist(jsonlite::parse_json(paste0("[", paste(text[finite], collapse = ","), "]"))))
  numbers
}

# Spells each value so that it is read back exactly, and a number as it was typed where that does.
spell <- function(x) {
  if (is.logical(x)) {
    return(tolower(x))
  }
  if (!is.double(x) || is.object(x)) {
    return(utf8(x))
  }
  text <- sprintf("%.15g", x)
  long <- which(read_numbers(text) != x | abs(x) >= 1e15)
  text[long] <- sprintf("%.17g", x[long])
  text
}

check_seed <- function(seed) {
  if (is.double(seed) && !is.object(seed) && any(seed >= 2^53, na.rm = TRUE)) {
    refuse("R rounds a number as large as this seed: give it as a string")
  }
}

quote_csv <- function(text) paste0('"', gsub('"', '""', text, fixed = TRUE), '"')

# Spells each option as one argument, so that no value can pass for a flag.
flags <- function(options) {
  options <- options[lengths(options) > 0]
  if (length(options) > 0 && (is.null(names(options)) || !all(nzchar(names(options))))) {
    refuse("each further argument needs its name")
  }
  check_seed(options[["seed"]])
  unlist(use.names = FALSE, Map(names(options), options, f = function(key, value) {
    value <- if (key == "levels") as_yaml(value) else spell(value)
    if (key %in% c("adjust", "columns", "groups", "match", "missing", "numbers", "term")) {
      value <- paste(quote_csv(value), collapse = ",")
    }
    paste0("--", gsub("_", "-", key, fixed = TRUE), "=", value)
  }))
}

log_line <- '^time=\\S+ level=(\\w+) msg=(?:"(.*?)"|(\\S+))(.*)$'

# Sorts a line of standard error, and passes it on.
take_line <- function(output, line, quiet) {
  log <- regmatches(line, regexec(log_line, line, perl = TRUE))[[1]]
  if (length(log) > 0) {
    line <- paste(log[3:5], collapse = "")
    kind <- "log"
  } else {
    kind <- if (length(output$error) > 0 || startsWith(line, "specgrid: ")) "error" else "notes"
  }
  output[[kind]] <- c(output[[kind]], line)
  if (log[2] %in% c("WARN", "ERROR")) {
    warning(warningCondition(line, class = "specgrid_warning"))
  } else if (kind != "error" && !quiet) {
    message(line)
  }
  output
}

stop_child <- function(child) {
  on.exit(child$kill()) # After a second interrupt.
  if (child$is_alive()) {
    child$signal(tools::SIGTERM)
    child$read_all_error()
    child$wait()
  }
}

# Runs the program. Whatever ends the wait, such as an interrupt, first stops it in an orderly way.
call_program <- function(arguments, inputs, quiet = FALSE, stdin = "") {
  printed <- file.path(inputs$folder, "stdout")
  arguments <- utf8(arguments)
  if (.Platform$OS.type == "unix") Encoding(arguments) <- "unknown" # The bytes pass as they are, whatever the locale.
  child <- processx::process$new(
    sg_binary(), arguments,
    stdin = write_text(stdin, file.path(inputs$folder, "stdin")), stdout = printed, stderr = "|", encoding = "UTF-8"
  )
  on.exit(stop_child(child))
  output <- list(notes = character(), log = character(), error = character())
  while (child$is_incomplete_error()) {
    child$poll_io(-1)
    for (line in child$read_error_lines()) output <- take_line(output, reword(inputs, line), quiet)
  }
  child$wait()
  status <- child$get_exit_status()
  if (status != 0) {
    message <- if (length(output$error) > 0) paste(output$error, collapse = "\n") else paste("specgrid ended with code", status)
    fail(sub("^specgrid: ", "", message), if (status == 2) "specgrid_input_error")
  }
  # What looked like an error was notes on a network named specgrid.
  list(lines = readLines(printed, encoding = "UTF-8"), notes = c(output$notes, output$error), log = output$log)
}
