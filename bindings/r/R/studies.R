# Runs studies, and reads their folders.

sg_run <- function(study, out = NULL, ..., threads = NULL, allow_commands = FALSE, quiet = FALSE) {
  inputs <- temporary_inputs()
  text <- ""
  if (is.list(study)) {
    names(study) <- tolower(names(study))
    functions <- new_functions(inputs, parent.frame())
    study <- with_files(without_functions(study, functions), inputs)
    allow_commands <- allow_commands || has_consent(functions)
    if (is.null(study[["name"]])) {
      # A changed function keeps its folder, so that it is refused as a changed script is.
      content <- Reduce(function(text, saved) sub(saved$fingerprint, "", text), functions$saved, as_yaml(study))
      if (is.null(out)) out <- file.path("results", paste0("study-", digest(content, inputs)))
      study$name <- "study"
    }
    text <- as_yaml(study)
    study <- "-"
  }
  if (!is.null(out)) out <- path.expand(out)
  arguments <- flags(list(..., out = out, threads = threads, allow_commands = allow_commands))
  output <- call_program(c("run", arguments, "--", path.expand(study)), inputs, quiet, text)
  if (is.null(out)) {
    out <- sub(".* folder=", "", utils::tail(grep(" folder=", output$log, value = TRUE), 1))
    if (.Platform$OS.type == "unix") Encoding(out) <- "unknown"
  }
  read_folder(out, output)
}

# Puts files in place of the graphs and the subject table that are in memory.
with_files <- function(study, inputs, is_pilot = FALSE) {
  names(study) <- tolower(names(study))
  check_seed(study[["seed"]])
  networks <- study[["networks"]]
  if (is.null(names(networks)) && (is_paths(networks) || is_list(networks) && all(vapply(networks, is_paths, NA)))) {
    study$networks <- path.expand(as.character(unlist(networks)))
  } else if (!is.null(networks)) {
    study$networks <- write_graphs(inputs, networks, study[["format"]])
  }
  if (is_list(study[["pilot"]])) study$pilot <- with_files(study[["pilot"]], inputs, is_pilot = TRUE)
  if (is_pilot || identical(tolower(study[["kind"]]), "cohort")) write_subjects(inputs, networks, study) else study
}

without_functions <- function(study, functions) {
  functions$models <- with_commands(functions, study[["models"]], "model")
  statistics <- with_commands(functions, study[["statistics"]], "statistic")
  named <- with_model_names(functions, study[!names(study) %in% c("models", "statistics")])
  if (length(functions$saved) == 0) study else c(named, Filter(length, list(models = functions$models, statistics = statistics)))
}

# Tells one study from another by its text and all that was written for it.
digest <- function(text, inputs) {
  written <- list.files(inputs$folder, "^([0-9]+[.]|subjects)", full.names = TRUE)
  whole <- gsub(inputs$folder, "", c(text, inputs[["list"]], sort(tools::md5sum(written), method = "radix")), fixed = TRUE)
  substr(tools::md5sum(write_text(whole, file.path(inputs$folder, "digest"))), 1, 8)
}

read_folder <- function(folder, output, kept = TRUE) {
  new_results(read_tables(folder), read_figures(file.path(folder, "figures")), output$lines, output$notes, if (kept) normalizePath(folder))
}

sg_read_results <- function(folder, refresh = FALSE) {
  folder <- path.expand(folder)
  if (refresh) {
    inputs <- temporary_inputs()
    return(read_folder(folder, call_program(c("report", "--", folder), inputs, quiet = TRUE)["lines"]))
  }
  if (!dir.exists(folder) || length(results <- read_folder(folder, list())) == 0) {
    refuse(folder, " holds no tables of specgrid's; for a run that has not ended, pass refresh = TRUE")
  }
  partial <- vapply(Filter(is.data.frame, results), function(table) "partial" %in% table[["run"]], NA)
  structure(results, text = if (any(partial)) "Partial results" else "Results")
}
