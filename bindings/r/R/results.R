# Reads the program's tables and figures, and makes R's tests of them.

# These columns can hold the user's names, so 007 and NA are text in them.
text_columns <- c(
  "model", "parameters", "parameter", "group", "selected", "candidate", "curve", "network", "subject", "fixed", "off",
  "term", "adjust", "within", "first", "second", "statistic", "between", "order", "direction", "message", "written"
)

# The program puts an apostrophe before text that a spreadsheet would run as a formula.
unguard <- function(text) sub("^'(?='*[\\s\\p{Z}]*[-=+@])", "", text, perl = TRUE)

read_cells <- function(path) {
  utils::read.csv(path, colClasses = "character", na.strings = character(), check.names = FALSE, encoding = "UTF-8")
}

convert <- function(cells) {
  values <- utils::type.convert(cells, na.strings = "", as.is = TRUE)
  if (is.double(values) || all(is.na(values))) read_numbers(cells) else if (is.character(values)) cells else values
}

read_table <- function(path) {
  table <- read_cells(path)
  if (basename(path) == "distances.csv") {
    names <- unguard(table[[1]])
    return(matrix(read_numbers(unlist(table[-1], use.names = FALSE)), nrow(table), dimnames = list(names, names)))
  }
  text <- names(table) %in% setdiff(text_columns, if (basename(path) == "fits.csv") "selected")
  table[text] <- lapply(table[text], unguard)
  table[!text] <- lapply(table[!text], convert)
  table
}

# Reads those of the program's CSV files that have rows.
read_tables <- function(folder) {
  has_own_rows <- function(path) {
    head <- readLines(path, 2, warn = FALSE)
    length(head) == 2 && grepl("^(l1-cdf distance,|[a-z0-9_,]+,spectrum(,|$))", head[1], useBytes = TRUE)
  }
  paths <- Filter(has_own_rows, list.files(folder, "[.]csv$", full.names = TRUE))
  stats::setNames(lapply(paths, read_table), gsub("-", "_", tools::file_path_sans_ext(basename(paths))))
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

# Makes a data frame of JSON objects, whose keys may differ.
as_rows <- function(objects, keys = unique(unlist(lapply(objects, names)))) {
  columns <- lapply(keys, function(key) {
    cells <- lapply(objects, `[[`, key)
    if (key == "eigenvalues") {
      lapply(cells, as.numeric)
    } else if (key %in% c("notes", "reference_notes", "off")) {
      vapply(cells, paste, "", collapse = "; ")
    } else {
      unlist(replace(cells, lengths(cells) == 0, NA), use.names = FALSE)
    }
  })
  table <- list2DF(stats::setNames(columns, sub("^file$", "network", gsub("-", "_", keys))))
  first <- intersect(c("network", "reference", "candidate"), names(table))
  last <- intersect(c("matrix", "approximate", "notes", "reference_notes"), names(table))
  table[c(first, setdiff(names(table), c(first, last, "format", "table")), last)]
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
      htest(
        method = "Permutation test of the spectra of networks",
        data.name = paste0(
          row$subjects, " networks by ", row$term, if (nzchar(row$adjust)) ", adjusted for ", row$adjust,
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
