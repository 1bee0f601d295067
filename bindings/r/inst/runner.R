# Answers the program's requests with a saved function. It travels to workers alone, so it uses nothing of the package.
# The function's own globals go into the global environment, hence local.
local({
  arguments <- stats::setNames(as.list(commandArgs(trailingOnly = TRUE)), c("role", "name", "file", "vertices"))
  saved <- readRDS(arguments$vertices)
  carried <- readRDS(arguments$file)
  for (package in carried$packages) suppressPackageStartupMessages(library(package, character.only = TRUE))
  if (arguments$role == "statistic") loadNamespace("igraph")
  list2env(carried$globals, globalenv())

  matrix_edges <- function(drawn, n) {
    if (any(dim(drawn) != n)) stop("the model returned a matrix of ", nrow(drawn), " x ", ncol(drawn), " for n = ", n)
    sparse <- inherits(drawn, "Matrix")
    ends <- if (sparse) Matrix::which(drawn != 0, arr.ind = TRUE) else which(drawn != 0 | is.na(drawn), arr.ind = TRUE)
    above <- ends[, 1] < ends[, 2]
    below <- ends[, 1] > ends[, 2]
    if (any(above) && any(below) && !isTRUE(all.equal(as.numeric(drawn[ends]), as.numeric(drawn[ends[, 2:1]])))) {
      stop("the model returned a matrix that is neither symmetric nor triangular")
    }
    ends <- ends[if (any(above)) above else below, , drop = FALSE]
    weights <- as.numeric(drawn[ends])
    cbind(ends, if (!isTRUE(all(weights == 1))) weights)
  }

  # Returns the vertices of the user's network in their order: their numbers in the program's graphs, from 1, and their attributes.
  read_vertices <- function(header) {
    lines <- readLines(requests, n = as.integer(header[2]))
    places <- as.integer(sub(" .*", "", lines)) + 1L
    numbers <- order(places)
    if (header[3] %in% names(saved)) {
      attributes <- lapply(saved[[header[3]]], `[`, places[numbers])
    } else {
      names <- sub("^[0-9]+ ?", "", lines[numbers])
      escaped <- grepl("%", names, fixed = TRUE)
      names[escaped] <- vapply(names[escaped], utils::URLdecode, "")
      Encoding(names) <- "UTF-8"
      attributes <- if (any(nzchar(names))) list(name = names) else list()
    }
    # Names keep the numbers that the vertices had before some were dropped.
    if (is.null(attributes[["name"]]) && max(places) > length(places)) attributes$name <- as.character(places[numbers])
    list(numbers = numbers, attributes = attributes)
  }

  tells_apart <- function(names) length(names) > 0 && !anyDuplicated(names)

  # Matches the vertices of a model to those of the network, if it has all their names.
  by_names <- function(edges, names, known) {
    places <- match(names, known$attributes[["name"]])
    if (tells_apart(places) && !anyNA(places)) edges[, 1:2] <- places[edges[, 1:2]]
    edges
  }

  # Returns a row for each edge: its ends from 1, and perhaps its weight.
  edges_of <- function(drawn, n, known) {
    if (inherits(drawn, "igraph")) {
      if (igraph::is_directed(drawn)) stop("the model returned a directed graph: make it undirected")
      if (igraph::vcount(drawn) > n) stop("the model returned a graph of ", igraph::vcount(drawn), " vertices for n = ", n)
      drawn <- igraph::simplify(drawn, edge.attr.comb = list(weight = "sum", "ignore"))
      edges <- cbind(igraph::as_edgelist(drawn, names = FALSE), igraph::edge_attr(drawn, "weight"))
      return(by_names(edges, igraph::vertex_attr(drawn, "name"), known))
    }
    if (length(dim(drawn)) != 2) stop("the model must return an igraph graph, a matrix, or edges in two columns")
    if (!is.data.frame(drawn) && (all(dim(drawn) == n) || !ncol(drawn) %in% 2:3)) {
      if (tells_apart(rownames(drawn)) && setequal(rownames(drawn), colnames(drawn))) drawn <- drawn[, rownames(drawn)]
      return(by_names(matrix_edges(drawn, n), if (is.null(rownames(drawn))) colnames(drawn) else rownames(drawn), known))
    }
    if (!is.numeric(drawn[, 1, drop = TRUE]) && nrow(drawn) > 0) {
      ends <- c(as.character(drawn[, 1, drop = TRUE]), as.character(drawn[, 2, drop = TRUE]))
      edges <- cbind(matrix(match(ends, unique(ends)), ncol = 2), if (ncol(drawn) == 3) as.numeric(drawn[, 3, drop = TRUE]))
      drawn <- by_names(edges, unique(ends), known)
    }
    edges <- as.matrix(drawn)
    if (!all(edges[, 1:2] %in% seq_len(n))) stop("the model returned edges whose ends are not whole numbers from 1 to n")
    edges
  }

  # The call bears the function's name, for the traceback.
  call_it <- function(values) eval(as.call(c(as.name(arguments$name), values)), stats::setNames(list(carried$f), arguments$name))

  draw <- function(request, known) {
    edges <- edges_of(call_it(c(list(request$n), request[-(1:2)])), request$n, known)
    if (!is.null(known)) edges[, 1:2] <- known$numbers[edges[, 1:2]]
    lines <- sprintf("%d %d", as.integer(edges[, 1]) - 1L, as.integer(edges[, 2]) - 1L)
    c(sprintf("graph %d", request$seed), if (ncol(edges) == 3) sprintf("%s %.17g", lines, as.numeric(edges[, 3])) else lines)
  }

  measure <- function(request, known) {
    fields <- scan(text = readLines(requests, n = request$edges), quiet = TRUE)
    edges <- matrix(fields, if (request$edges > 0) length(fields) / request$edges else 2)
    eigenvalues <- as.numeric(readLines(requests, n = request$eigenvalues))
    ends <- c(edges[1:2, ]) + 1
    graph <- igraph::make_graph(if (is.null(known)) ends else match(ends, known$numbers), n = request$n, directed = FALSE)
    if (length(known$attributes) > 0) igraph::vertex_attr(graph) <- known$attributes
    if (nrow(edges) == 3) graph <- igraph::set_edge_attr(graph, "weight", value = edges[3, ])
    numbers <- unlist(call_it(c(list(graph), if (length(eigenvalues) > 0) list(eigenvalues = eigenvalues))))
    if (length(numbers) == 1) names(numbers) <- arguments$name
    if (is.null(names(numbers))) stop("the statistic must return one number, or numbers with names")
    c(sprintf("values %d", request$seed), sprintf("%s %.17g", names(numbers), as.numeric(numbers)))
  }

  fail <- function(error) {
    calls <- vapply(sys.calls(), function(call) deparse(call[[1]], nlines = 1), "")
    own <- calls[cumsum(calls == arguments$name) > 0 & cumsum(calls %in% c(".handleSimpleError", "stop")) == 0]
    message("Error: ", conditionMessage(error), if (length(own) > 0) paste0("\nCalls: ", paste(utils::head(own, 20), collapse = " -> ")))
    quit(status = 1)
  }

  requests <- file("stdin", open = "r")
  while (length(line <- readLines(requests, n = 1)) > 0) {
    fields <- strsplit(line, " ")[[1]]
    known <- if (fields[1] == "vertices") read_vertices(fields)
    if (!is.null(known)) fields <- strsplit(readLines(requests, n = 1), " ")[[1]]
    request <- as.list(stats::setNames(as.numeric(sub(".*=", "", fields)), sub("=.*", "", fields)))
    set.seed(request$seed)
    sink(stderr()) # What the function prints must not pass for an answer.
    answer <- withCallingHandlers(if (arguments$role == "model") draw(request, known) else measure(request, known), error = fail)
    sink()
    writeLines(c(answer, "end"))
    flush(stdout())
  }
})
