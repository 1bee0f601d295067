# The commands that take networks, and the one that draws one.

call_for_frames <- function(command, inputs, graphs, options, quiet) {
  networks <- write_graphs(inputs, graphs, options[["format"]])
  output <- call_program(c(command, networks, flags(options), "--json", "--frames"), inputs, quiet)
  c(read_frames(output$lines), output["notes"])
}

graph_table <- function(command, graphs, options, figures, quiet) {
  inputs <- temporary_inputs()
  undrawn <- if (figures) file.path(inputs$folder, "figure")
  table <- call_for_frames(command, inputs, graphs, c(options, list(undrawn = undrawn)), quiet)$tables[[1]]
  if (!figures) {
    return(table)
  }
  figure <- list(name = command, data = readBin(undrawn, "raw", file.size(undrawn)))
  structure(table, undrawn = figure, class = c("specgrid_table", "specgrid", "data.frame"))
}

sg_spectrum <- function(graphs, ..., matrix = "adjacency", spectrum = NULL, seed = NULL, figures = TRUE, quiet = FALSE) {
  graph_table("spectrum", graphs, list(..., matrix = matrix, spectrum = spectrum, seed = seed), figures, quiet)
}

sg_dimension <- function(graphs, ..., cutoff = NULL, figures = TRUE, quiet = FALSE) {
  graph_table("dimension", graphs, list(..., cutoff = cutoff), figures, quiet)
}

sg_distance <- function(graphs, ..., dist = NULL, matrix = "adjacency", spectrum = NULL, seed = NULL, quiet = FALSE) {
  if (!is.null(dist)) dist <- match.arg(dist, c("l1-cdf", "l1-density", "jensen-shannon"))
  pairs <- graph_table("distance", graphs, list(..., matrix = matrix, spectrum = spectrum, seed = seed), FALSE, quiet)
  if (is.null(dist)) {
    return(pairs)
  }
  size <- as.integer(sqrt(2 * nrow(pairs))) + 1L
  structure(
    as.numeric(pairs[[sub("-", "_", dist)]]),
    Size = size, Labels = c(pairs$network[1], pairs$reference[seq_len(size - 1)]), Diag = FALSE, Upper = FALSE, method = dist, class = "dist"
  )
}

call_with_models <- function(command, graphs, models, statistics, figures, out, options, quiet, caller) {
  inputs <- temporary_inputs()
  functions <- new_functions(inputs, caller, know_vertices = command == "null")
  folder <- file.path(inputs$folder, "figures")
  if (!is.null(out)) out <- path.expand(out)
  spelled <- function(entries) vapply(entries, as_yaml, "")
  options$candidate <- spelled(with_model_names(functions, entries(models)))
  options$statistic <- spelled(with_commands(functions, statistics, "statistic"))
  if (has_consent(functions)) options$allow_commands <- TRUE
  options <- c(options, list(own_model = spelled(functions$models), out = out, summary = TRUE, plot = if (figures) folder))
  c(call_for_frames(command, inputs, graphs, options, quiet), list(figures = read_figures(folder), folder = if (!is.null(out)) normalizePath(out)))
}

sg_null <- function(graphs, models = NULL, statistics = NULL, ..., replicates = 999, seed = 1, matrix = "adjacency",
                    figures = TRUE, out = NULL, quiet = FALSE) {
  options <- list(..., replicates = replicates, seed = seed, matrix = matrix)
  output <- call_with_models("null", graphs, models, statistics, figures, out, options, quiet, parent.frame())
  new_results(output$tables, output$figures, output$text, output$notes, output$folder)
}

sg_fit <- function(graphs, models = NULL, ..., criterion = NULL, resamples = NULL, penalty = 0, seed = 1,
                   matrix = "adjacency", spectrum = NULL, figures = TRUE, out = NULL, quiet = FALSE) {
  options <- list(..., criterion = criterion, resamples = resamples, penalty = penalty, seed = seed, matrix = matrix, spectrum = spectrum)
  output <- call_with_models("fit", graphs, models, NULL, figures, out, options, quiet, parent.frame())
  tables <- output$tables
  selected <- tables$models[tables$models$selected, ]
  tests <- for_rows(selected, selected$network, function(row) {
    own <- tables$parameters[tables$parameters$network == row$network & tables$parameters$candidate == row$candidate, ]
    htest(
      method = paste("Spectral goodness-of-fit test of the model", row$candidate), data.name = row$network,
      statistic = c(misfit = row$misfit), p.value = row$p_value, estimate = if (nrow(own) > 0) stats::setNames(own$estimate, own$parameter)
    )
  })
  new_results(tables, output$figures, output$text, output$notes, output$folder, tests = tests)
}

sg_compare <- function(graphs, subjects = NULL, term = NULL, ..., adjust = NULL, within = NULL, subject = NULL, regions = FALSE,
                       permutations = 9999, seed = 1, clusters = NULL, clustering = "ward", matrix = "adjacency",
                       spectrum = NULL, out = NULL, quiet = FALSE) {
  inputs <- temporary_inputs()
  if (is.language(term) || is.language(adjust)) refuse('give columns by name, and not as a formula: term = c("group", "group:session"), adjust = "age"')
  if (is.null(term) && is_vector(subjects) && length(subjects) > 1) term <- "group"
  folder <- if (is.null(out)) file.path(inputs$folder, "results") else path.expand(out)
  networks <- write_graphs(inputs, graphs, list(...)[["format"]])
  options <- write_subjects(inputs, graphs, list(
    ...,
    subjects = subjects, term = term, adjust = adjust, within = within, regions = regions,
    subject = if (length(subject) > 0) paste(subject, collapse = ","), permutations = permutations, seed = seed,
    clusters = clusters, clustering = clustering, matrix = matrix, spectrum = spectrum, out = folder
  ))
  output <- call_program(c("compare", networks, flags(options)), inputs, quiet)
  results <- read_folder(folder, output, kept = !is.null(out))
  test <- results[["htests"]][[1]]
  if (!is.null(test) && NROW(results[["comparisons"]]) <= 1) {
    results[names(test)] <- test
    class(results) <- c(class(results), "htest")
  }
  results
}

reading_options <- c("weights", "threshold", "density", "absolute", "drop_isolated", "largest_component", "columns", "format", "variable")

# R would take the parameter m for an argument named model, hence the dot.
sg_sample <- function(.model, n = NULL, ..., like = NULL, seed = NULL, replicate = NULL, into = c("igraph", "sparse", "matrix")) {
  if (is.null(seed) && is.null(replicate)) seed <- sample.int(2^50, 1)
  into <- match.arg(into)
  # Commas join the numbers of a list, and semicolons the rows of a matrix.
  join <- function(value) paste(spell(value), collapse = ",")
  given <- list(...)
  reading <- names(given) %in% reading_options
  values <- vapply(given[!reading], function(value) if (is.matrix(value)) paste(apply(value, 1, join), collapse = ";") else join(value), "")
  inputs <- temporary_inputs()
  network <- if (!is.null(like)) write_graphs(inputs, like, given[["format"]])
  options <- c(given[reading], list(n = n, like = network, seed = seed, replicate = replicate, json = TRUE))
  drawn <- jsonlite::fromJSON(call_program(c("sample", flags(options), "--", .model, sprintf("%s=%s", names(values), values)), inputs)$lines)
  edges <- matrix(as.numeric(drawn$edges), ncol = 2) + 1
  size <- drawn$n
  labels <- if (!is.null(drawn$names)) list(drawn$names, drawn$names)
  switch(into,
    igraph = {
      graph <- igraph::make_graph(c(t(edges)), n = size, directed = FALSE)
      if (is.null(labels)) graph else igraph::set_vertex_attr(graph, "name", value = drawn$names)
    },
    sparse = Matrix::sparseMatrix(edges[, 1], edges[, 2], x = rep(1, nrow(edges)), dims = c(size, size), dimnames = labels, symmetric = TRUE),
    matrix = replace(matrix(0, size, size, dimnames = labels), rbind(edges, edges[, 2:1]), 1)
  )
}
