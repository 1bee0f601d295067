# Turns functions into the commands by which a study names its own models and statistics.

# A worker on another machine may have its R elsewhere.
this_or_any_r <- c("sh", "-c", 'if [ -x "$0" ]; then exec "$0" "$@"; fi; exec Rscript "$@"')

# Holds the functions of one call, which are saved into its temporary folder.
# The networks are to be written after them.
new_functions <- function(inputs, caller, know_vertices = TRUE) {
  list2env(list(inputs = inputs, know_vertices = know_vertices, folder = inputs$folder, caller = caller, saved = list(), models = list(), has_scripts = FALSE))
}

# Passing a function allows it to run. That says nothing of a script beside it.
has_consent <- function(functions) length(functions$saved) > 0 && !functions$has_scripts

entries <- function(value) if (is.function(value) || is_list(value) && is_entry(value)) list(value) else as.list(value)

is_entry <- function(value) is_mapping(value) || "command" %in% names(value)

# Returns an entry of `models` or `statistics`, with a command in place of a function.
with_command <- function(functions, entry, role, label = NULL) {
  if (is.function(entry)) entry <- list(name = if (isTRUE(nzchar(label))) label, command = entry)
  if (!is_list(entry)) {
    return(entry)
  }
  f <- entry[["command"]]
  if (!is.function(f)) {
    functions$has_scripts <- functions$has_scripts || !is.null(f)
    return(entry)
  }
  name <- if (is.null(entry[["name"]])) new_name(functions, f, role) else entry[["name"]]
  own <- if (role == "model") list(parameters = parameters_of(f, name)) else list(eigenvalues = "eigenvalues" %in% names(formals(f)))
  own[names(entry)] <- entry
  assign("saves_vertices", functions$know_vertices, functions$inputs)
  saveRDS(list(), file.path(functions$folder, "vertices.rds"))
  carried <- carry(f)
  functions$saved <- c(functions$saved, list(list(f = f, role = role, name = name, fingerprint = fingerprint(carried, functions$folder))))
  file <- sprintf("function-%d.rds", length(functions$saved))
  saveRDS(carried, file.path(functions$folder, file))
  file.copy(system.file("runner.R", package = "specgrid"), functions$folder)
  own$name <- name
  own$command <- c(if (.Platform$OS.type == "unix") this_or_any_r, file.path(R.home("bin"), "Rscript"), "runner.R", role, name, file, "vertices.rds")
  c(own, list(folder = functions$folder, vertices = functions$know_vertices, fingerprint = utils::tail(functions$saved, 1)[[1]]$fingerprint))
}

with_commands <- function(functions, value, role) {
  value <- entries(value)
  lapply(seq_along(value), function(i) with_command(functions, value[[i]], role, names(value)[i]))
}

# Puts a model's name in place of each function, at any depth.
with_model_names <- function(functions, value) {
  if (is_list(value)) {
    value[] <- lapply(value, with_model_names, functions = functions)
  }
  if (!is.function(value)) {
    return(value)
  }
  known <- Find(function(saved) saved$role == "model" && identical(saved$f, value), functions$saved)
  if (is.null(known)) {
    known <- with_command(functions, value, "model")
    functions$models <- c(functions$models, list(known))
  }
  known$name
}

# A function in R has no name of its own, so it takes that of a variable of the caller's that holds it.
new_name <- function(functions, f, role) {
  holders <- lapply(unique(c(functions$caller, environment(f), globalenv())), function(place) {
    Filter(function(name) identical(tryCatch(get(name, place), error = function(e) NULL), f), ls(place, pattern = "^[A-Za-z][A-Za-z0-9_.]{0,36}$"))
  })
  stem <- chartr(".", "_", c(unlist(holders), role)[1])
  taken <- vapply(functions$saved, `[[`, "", "name")
  setdiff(c(stem, paste0(stem, 1 + seq_along(taken))), taken)[1]
}

# Lists the arguments after n, but for those whose default is no number.
parameters_of <- function(f, name) {
  arguments <- formals(f)
  if (length(arguments) == 0 || "rng" %in% names(arguments)) {
    refuse("the model ", name, " must take n and then its parameters, as in function(n, p); R's own generator is seeded for it")
  }
  arguments <- arguments[-1][names(arguments)[-1] != "..."]
  required <- vapply(arguments, deparse1, "") == ""
  parameters <- lapply(names(arguments), function(argument) {
    default <- if (!required[[argument]] && length(all.vars(arguments[[argument]])) == 0) eval(arguments[[argument]], environment(f))
    if (required[[argument]] || is.numeric(default) && length(default) == 1) list(name = argument, default = default, integer = is.integer(default))
  })
  if (any(lengths(parameters) > 0)) parameters[lengths(parameters) > 0]
}

is_shared <- function(place) is.null(place) || identical(place, topenv(place)) || identical(place, emptyenv())

# Gathers what a worker needs: the function, the global values that it uses, and the packages to attach.
# Each function keeps only the values that it uses of the frame that made it.
carry <- function(f) {
  carried <- list2env(list(globals = list(), packages = character(), originals = list(), copies = list()))
  copy <- function(value) {
    if (is.list(value) && !is.object(value)) value[] <- lapply(value, copy)
    if (typeof(value) != "closure" || isNamespace(environment(value))) {
      return(value)
    }
    known <- Position(function(original) identical(original, value), carried$originals)
    if (!is.na(known)) {
      return(carried$copies[[known]])
    }
    result <- utils::removeSource(value)
    environment(result) <- own <- new.env(parent = topenv(environment(value)))
    carried$originals <- c(carried$originals, value)
    carried$copies <- c(carried$copies, result)
    used <- globals::globalsOf(value, envir = environment(value), method = "liberal", mustExist = FALSE, recursive = FALSE)
    for (name in sort(setdiff(names(used), "..."), method = "radix")) {
      place <- attr(used, "where")[[name]]
      if (identical(place, globalenv())) {
        carried$globals[name] <- list(copy(used[[name]]))
      } else if (!is_shared(place)) {
        assign(name, copy(used[[name]]), own)
      } else if (!is.null(place)) {
        carried$packages <- union(carried$packages, sub("^package:", "", grep("^package:", environmentName(place), value = TRUE)))
      }
    }
    result
  }
  f <- copy(f)
  list(f = f, globals = carried$globals, packages = carried$packages)
}

# Tells whether a function has changed. Its saved bytes cannot, since they also say whether R has compiled it.
fingerprint <- function(carried, folder) {
  seen <- list()
  describe <- function(value) {
    if (inherits(value, "igraph")) {
      # A graph holds a random identifier.
      return(list(igraph::vcount(value), igraph::as_data_frame(value, "both"), igraph::is_directed(value)))
    }
    switch(typeof(value),
      closure = list(deparse(value, control = c("keepInteger", "hexNumeric")), describe(environment(value))),
      list = list(lapply(unclass(value), describe), lapply(attributes(value), describe)),
      environment = if (is_shared(value) || any(vapply(seen, identical, NA, value))) {
        environmentName(value)
      } else {
        seen[[length(seen) + 1]] <<- value
        describe(mget(sort(ls(value, all.names = TRUE), method = "radix"), value))
      },
      value
    )
  }
  # Version 2 spells out compact sequences. Its first 14 bytes name the version of R.
  writeBin(serialize(describe(carried), NULL, version = 2)[-(1:14)], path <- file.path(folder, "fingerprint"))
  unname(tools::md5sum(path))
}
