# Writes graphs and studies to files, in formats that their first bytes identify.

# Holds the files of one call, in a folder that lasts as long as the caller.
temporary_inputs <- function(caller = parent.frame()) {
  inputs <- list2env(list(folder = tempfile("specgrid-"), names = character(), named = FALSE, saves_vertices = FALSE))
  dir.create(inputs$folder)
  do.call(on.exit, list(call("unlink", inputs$folder, recursive = TRUE), add = TRUE), envir = caller)
  inputs
}

# Puts a graph's name in place of its temporary file, and drops line numbers in text that the user has not seen.
reword <- function(inputs, line) {
  found <- gregexpr(paste0("\\Q", inputs$folder, "\\E/\\d+[.]\\w+(:\\d+)?"), line, perl = TRUE)
  regmatches(line, found) <- list(inputs$names[sub(":\\d+$", "", regmatches(line, found)[[1]])])
  sub("^specgrid: -(:\\d+)?: ", "specgrid: ", line)
}

is_paths <- function(x) is.character(x) && is.null(dim(x))

is_list <- function(x) is.list(x) && !is.data.frame(x) && !inherits(x, "igraph")

layers <- function(stack) {
  size <- dim(stack)
  if (all(size == size[1])) {
    refuse("an array of ", paste(size, collapse = " x "), " could be a stack along its first axis or its last: pass a list of matrices")
  }
  axis <- if (size[1] == size[2]) 3 else 1
  stats::setNames(lapply(asplit(stack, axis), identity), dimnames(stack)[[axis]])
}

# Returns a file that stands for the graphs. Those without a name are numbered like the graphs of one file.
write_graphs <- function(inputs, graphs, format) {
  if (is.array(graphs) && length(dim(graphs)) == 3) {
    graphs <- layers(graphs)
  } else if (!is_list(graphs) && !is_paths(graphs)) {
    graphs <- list(graph = graphs)
  }
  if (length(graphs) == 0) refuse("there are no networks")
  names <- if (is.null(names(graphs))) character(length(graphs)) else utf8(names(graphs))
  names[is.na(names)] <- "NA"
  inputs$named <- any(nzchar(names))
  paths <- character(length(graphs))
  for (i in seq_along(graphs)) {
    if (is_paths(graphs[[i]]) && length(graphs[[i]]) == 1) {
      paths[i] <- path.expand(graphs[[i]])
      next
    }
    if (!nzchar(names[i])) names[i] <- paste0("graph#", i)
    if (!is.null(format) && !format %in% c("bipartite", if (!is.null(dim(graphs[[i]]))) "matrix")) {
      refuse("format is for files, and ", names[i], " is in memory")
    }
    paths[i] <- write_graph(graphs[[i]], names[i], file.path(inputs$folder, i))
  }
  inputs$names <- stats::setNames(names, paths)
  entries <- list2DF(list(path = utf8(paths), name = names, rows = lapply(graphs, labels_of, 1), columns = lapply(graphs, labels_of, 2)))
  if (inputs$saves_vertices) entries$tag <- save_vertices(graphs, inputs$folder)
  inputs$list <- jsonlite::toJSON(entries)
  write_text(inputs$list, file.path(inputs$folder, "graphs.specgrid-list.json"))
}

# Saves the attributes of each graph's vertices for the functions, in the order in which the program is given them.
# Returns the tags by which they are found.
save_vertices <- function(graphs, folder) {
  vertices <- lapply(graphs, function(graph) if (inherits(graph, "igraph")) igraph::vertex_attr(graph))
  tags <- vapply(vertices, function(own) if (is.null(own)) "" else fingerprint(own, folder), "")
  saveRDS(stats::setNames(vertices, tags)[!duplicated(tags)], file.path(folder, "vertices.rds"))
  unname(tags)
}

# The program matches the rows of a matrix to its columns by their names.
labels_of <- function(graph, axis) if (length(dim(graph)) == 2) utf8(sprintf("%s", dimnames(graph)[[axis]])) else character()

write_graph <- function(graph, name, stem) {
  if (inherits(graph, "igraph")) {
    return(write_node_link(graph, paste0(stem, ".json")))
  }
  if (is.data.frame(graph) || inherits(graph, "denseMatrix")) graph <- as.matrix(graph)
  if (!inherits(graph, "sparseMatrix") && !(is.matrix(graph) && (is.numeric(graph) || is.logical(graph)))) {
    refuse(name, " is no igraph graph, matrix of real numbers or path; for a list of edges, use igraph::graph_from_data_frame()")
  }
  if (is.matrix(graph)) write_npy(graph, paste0(stem, ".npy")) else write_market(graph, paste0(stem, ".mtx"))
}

# Keeps the vertices' names and the edges' attributes, so that the program reads the graph as it would its file.
write_node_link <- function(graph, path) {
  ids <- spell(igraph::vertex_attr(graph, "name"))
  if (length(ids) == 0 || anyNA(ids) || anyDuplicated(ids) || !all(nzchar(ids))) ids <- spell(seq_len(igraph::vcount(graph)))
  packed <- function(values) {
    # jsonlite would take longer to look for characters to escape than the program takes for the spectrum.
    lines <- jsonlite::base64_enc(writeBin(values, raw(), endian = "little"))
    structure(paste0('"', gsub("\n", "", lines, fixed = TRUE, useBytes = TRUE), '"'), class = "json")
  }
  columns <- Filter(is.atomic, igraph::edge_attr(graph))
  attributes <- unname(Map(names(columns), columns, f = function(name, values) {
    numbers <- is.numeric(values) && !is.object(values) && !anyNA(values)
    c(list(name = jsonlite::unbox(utf8(name))), if (numbers) list(numbers = packed(as.double(values))) else list(texts = spell(values)))
  }))
  ends <- packed(as.integer(t(igraph::as_edgelist(graph, names = FALSE))) - 1L)
  directed <- jsonlite::unbox(igraph::is_directed(graph))
  columns <- list(ids = ids, ends = ends, attributes = attributes)
  write_text(jsonlite::toJSON(list(directed = directed, specgrid_columns = columns), na = "string", json_verbatim = TRUE), path)
}

write_npy <- function(matrix, path) {
  header <- sprintf("{'descr': '<f8', 'fortran_order': True, 'shape': (%d, %d), }", nrow(matrix), ncol(matrix))
  file <- file(path, "wb")
  on.exit(close(file))
  # The magic, the version 1.0, and the length of a header that is padded to 128 bytes in all.
  writeBin(c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, 118, 0)), charToRaw(sprintf("%-117s\n", header))), file)
  # writeBin takes less than 2 GB at a time.
  step <- max(1, 2^24 %/% nrow(matrix))
  for (first in seq(1, by = step, length.out = ceiling(ncol(matrix) / step))) {
    part <- if (step < ncol(matrix)) matrix[, first:min(ncol(matrix), first + step - 1)] else matrix
    writeBin(as.double(part), file, endian = "little")
  }
  path
}

write_market <- function(matrix, path) {
  # These conversions spell out what a symmetric, triangular or pattern class leaves implied.
  entries <- Matrix::mat2triplet(methods::as(methods::as(matrix, "dMatrix"), "generalMatrix"))
  size <- sprintf("%d %d %d", nrow(matrix), ncol(matrix), length(entries$x))
  write_text(c("%%MatrixMarket matrix coordinate real general", size, sprintf("%d %d %.17g", entries$i, entries$j, entries$x)), path)
}

# Writes JSON, which is YAML that leaves no text open to another reading.
as_yaml <- function(value) {
  text <- jsonlite::toJSON(plain(value), auto_unbox = TRUE, json_verbatim = TRUE, pretty = TRUE)
  gsub("\u00a0", "\\u00a0", utf8(text), fixed = TRUE)
}

# A vector of length one is a single value, which the program takes for a list of one everywhere but in `command`.
plain <- function(value, key = "") {
  if (is.data.frame(value)) {
    value <- lapply(seq_len(nrow(value)), function(row) Filter(function(cell) !anyNA(cell), lapply(value, `[[`, row)))
  } else if (is.matrix(value)) {
    value <- lapply(seq_len(nrow(value)), function(row) as.list(unname(value[row, ])))
  } else if (is.atomic(value) && anyNA(value)) {
    refuse("a value", if (nzchar(key)) " of ", key, " is missing (NA)")
  } else if (is.atomic(value) && length(value) == 1 && !is_mapping(value) && !inherits(value, "AsIs") && key != "command") {
    return(if (is.numeric(value) && is.finite(value) || is.logical(value)) structure(spell(value), class = "json") else spell(value))
  } else if (is.atomic(value)) {
    if (!is_mapping(value)) names(value) <- NULL
    class(value) <- setdiff(oldClass(value), "AsIs")
    value <- stats::setNames(lapply(seq_along(value), function(i) unname(value[i])), names(value))
  } else if (!is.list(value)) {
    refuse("a study cannot hold a ", class(value)[1], if (nzchar(key)) " as ", key)
  }
  value <- Filter(Negate(is.null), value)
  if (is.null(names(value))) lapply(value, plain) else Map(plain, value, names(value))
}

# Functions such as quantile and coef leave names on their values. Only a study's own keys make a mapping.
is_mapping <- function(vector) {
  any(names(vector) %in% c("from", "to", "step", "model", "name", "term", "statistic", "against", "graphs", "resamples", "width", "level"))
}
