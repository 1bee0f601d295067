# Reads the program's tables and figures, and makes R's tests of them.

# The program puts an apostrophe before text that a spreadsheet would run as a formula.
unguard <- function(text) sub("^'(?='*[\\s\\p{Z}]*[-=+@])", "", text, perl = TRUE)

read_cells <- function(path) {
  utils::read.csv(path, colClasses = "character", na.strings = character(), check.names = FALSE, encoding = "UTF-8")
}

read_table <- function(description, folder) {
  table <- read_cells(file.path(folder, paste0(description$name, ".csv")))
  if (isTRUE(description$square)) {
    names <- unguard(table[[1]])
    return(matrix(read_numbers(unlist(table[-1], use.names = FALSE)), nrow(table), dimnames = list(names, names)))
  }
  readers <- list(text = unguard, integer = as.integer, number = read_numbers, boolean = as.logical)
  table[] <- Map(function(cells, type) readers[[type]](cells), table, description$types)
  table
}

# Reads the CSV files that the program lists as its own.
read_tables <- function(folder) {
  inputs <- temporary_inputs()
  descriptions <- jsonlite::parse_json(call_program(c("tables", "--", folder), inputs, quiet = TRUE)$lines)
  stats::setNames(lapply(descriptions, read_table, folder), gsub("-", "_", vapply(descriptions, `[[`, "", "name")))
}

# Reads the figures, in the order of their captions where there are any.
read_figures <- function(folder) {
  stems <- function(extension) tools::file_path_sans_ext(list.files(folder, paste0("[.]", extension, "$")))
  drawn <- intersect(stems("svg"), stems("pdf"))
  captions <- file.path(folder, "captions.csv")
  captions <- if (file.exists(captions)) lapply(read_cells(captions), unguard)
  figures <- lapply(drawn[order(match(utf8(drawn), captions$figure))], function(stem) {
    files <- file.path(folder, paste0(stem, c(".svg", ".pdf")))
    content <- Map(readBin, files, "raw", file.size(files))
    caption <- c(captions$caption[captions$figure == utf8(stem)], "")[1]
    structure(list(name = utf8(stem), caption = caption, svg = content[[1]], pdf = content[[2]]), class = c("specgrid_figure", "specgrid"))
  })
  stats::setNames(figures, vapply(figures, `[[`, "", "name"))
}

# Reads the tables and the summary that a command prints with --frames.
read_frames <- function(printed) {
  answer <- jsonlite::parse_json(printed)
  by_name <- function(items, make) stats::setNames(lapply(items, make), vapply(items, `[[`, "", "name"))
  modes <- c(text = "character", integer = "integer", number = "double", boolean = "logical")
  read_column <- function(column) {
    if (column$type == "numbers") {
      return(lapply(column$values, as.numeric))
    }
    if (column$type == "packed") {
      bytes <- lapply(column$values, function(cell) jsonlite::base64_dec(cell$bytes))
      return(lapply(bytes, function(own) readBin(own, "double", length(own) / 8, endian = "little")))
    }
    as.vector(unlist(replace(column$values, lengths(column$values) == 0, NA)), modes[[column$type]])
  }
  tables <- by_name(answer$frames, function(frame) list2DF(by_name(frame$columns, read_column)))
  list(tables = tables, text = strsplit(answer$text, "\n", fixed = TRUE)[[1]])
}

new_results <- function(tables, figures, text, notes, folder = NULL, tests = tests_of(tables)) {
  if (length(tests) > 0) tables$htests <- tests
  structure(tables, figures = figures, text = text, notes = notes, folder = folder, class = c("specgrid_results", "specgrid"))
}

htest <- function(...) structure(list(...), class = "htest")

for_rows <- function(table, names, make) {
  if (!is.null(table)) stats::setNames(lapply(seq_len(nrow(table)), function(i) make(table[i, ])), names)
}

tests_of <- function(tables) {
  comparisons <- tables[["comparisons"]]
  correlations <- tables[["paired_correlations"]]
  lags <- tables[["autocorrelations"]]
  lags <- lags[c(diff(lags$lag) <= 0, TRUE), ] # The last of each series tests all its lags.
  c(
    for_rows(comparisons, comparisons$term, function(row) {
      repeated <- isTRUE(row[["networks"]] > row$subjects)
      htest(
        method = "Test of the spectra of networks",
        data.name = paste0(
          if (repeated) paste(row$networks, "networks of", row$subjects, "subjects") else paste(row$subjects, "networks"),
          " by ", row$term, if (nzchar(row$adjust)) ", adjusted for ", row$adjust,
          if (nzchar(row$within)) ", within ", row$within
        ),
        statistic = c("pseudo-F" = row$pseudo_f), parameter = c(permutations = row$permutations), p.value = row$p_value,
        estimate = c("R-squared" = row$r_squared)
      )
    }),
    for_rows(correlations, correlations$statistic, function(row) {
      htest(
        method = "Spearman's rank correlation of paired networks",
        data.name = paste(row$statistic, "of", row$first, "and", row$second), parameter = c(pairs = row$count),
        p.value = row$p_value, estimate = c(rho = row$spearman), null.value = c(rho = 0), alternative = "two.sided",
        conf.int = structure(c(row$ci_low, row$ci_high), conf.level = 0.95)
      )
    }),
    for_rows(lags, lags$statistic, function(row) {
      htest(
        method = "Ljung-Box test of a series of networks", data.name = paste(row$statistic, "of", row$count, "networks"),
        parameter = c(df = row$lag), p.value = row$p_value
      )
    })
  )
}
