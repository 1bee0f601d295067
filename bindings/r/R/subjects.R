# Writes a subject table from memory, and refuses where its rows could be paired with the networks in two ways.

is_one_path <- function(x) is_paths(x) && length(x) == 1

is_vector <- function(x) is.atomic(x) && length(dim(x)) <= 1

# Returns the options with a file in place of their `subjects`. The graphs that are in memory must have been written.
write_subjects <- function(inputs, graphs, options) {
  table <- options[["subjects"]]
  chosen <- options[["match"]]
  only_groups <- is_vector(table)
  if (is.null(table)) {
    return(options)
  } else if (is_one_path(table)) {
    return(utils::modifyList(options, list(subjects = path.expand(table))))
  } else if (only_groups) {
    ids <- names(table)
    if (is.null(ids) && is.null(chosen) && inputs$named) {
      refuse('the networks have names and their groups have none: name the groups, or pass match = "order" if they are in the order of the networks')
    }
    # Only the program knows whether the networks of a file or folder have names.
    if (is.null(ids) && is.null(chosen) && !is_one_path(graphs)) options$match <- "order"
    table <- list(group = unname(c(table)))
  } else {
    table <- as.data.frame(table, check.names = FALSE)
    ids <- attr(table, "row.names")
    table <- Filter(function(column) is.atomic(column) && NCOL(column) == 1, as.list(table))
  }
  row_numbers <- if (length(ids) > 0 && all(grepl("^[0-9]+$", ids))) ids else seq_along(table[[1]])
  if (is.character(ids) || "row_id" %in% chosen || numbers_are_ids(inputs, ids, table, chosen)) table <- c(table, list(row_id = ids))
  groups <- setdiff(if (only_groups) "group" else names(Filter(holds_groups, table)), options[["numbers"]])
  if (length(groups) > 0) options$groups <- c(unlist(options[["groups"]]), groups)
  levels <- c(tested_levels(table, options), options[["levels"]])
  if (length(levels) > 0) options$levels <- levels
  # The row numbers show the program whether rows were moved, and put a comma on each line, so that the separator is clear.
  columns <- Map(c, c("", utf8(names(table))), lapply(c(list(row_numbers), table), spell_column))
  options$subjects <- write_text(do.call(paste, c(unname(lapply(columns, quote_csv)), sep = ",")), file.path(inputs$folder, "subjects.csv"))
  options
}

# In a file, None and - could be missing values. Here those have their own form, so beside words they are groups.
holds_groups <- function(column) {
  texts <- if (is.character(column)) tolower(utf8(unique(column[!is.na(column)])))
  is.factor(column) || any(texts %in% c("none", "-", "null")) && !anyDuplicated(texts) && all(is.na(suppressWarnings(as.numeric(texts))))
}

# Returns the levels of the factors that are tested. Those of ids would not fit a command line.
tested_levels <- function(table, options) {
  spelling <- function(names) tolower(trimws(gsub("[-_]", " ", utf8(names))))
  mentioned <- utf8(unlist(options[c("term", "adjust", "between", "tests", "correlate")]))
  wanted <- setdiff(spelling(c(mentioned, unlist(strsplit(mentioned, ":", fixed = TRUE)))), spelling(names(options[["levels"]])))
  lapply(Filter(is.factor, table[spelling(names(table)) %in% wanted]), function(column) setdiff(levels(column), c(NA, "")))
}

# Tells whether row names that are integers hold the subjects' ids, or only the places of their rows.
numbers_are_ids <- function(inputs, ids, table, chosen) {
  # Every data frame starts with 1, 2, 3, ..., so these are no evidence.
  if (!inputs$named || identical(ids, seq_along(ids)) || !setequal(ids, inputs$names)) {
    return(FALSE)
  }
  rivals <- names(Filter(function(column) setequal(spell(column), ids) && any(spell(column) != ids), table))
  if (is.null(chosen) && length(rivals) > 0) {
    refuse(
      "the row names of the subjects and their column ", rivals[1], " both hold the networks' names: ",
      'choose with match = "row_id" or match = "', rivals[1], '"'
    )
  }
  TRUE
}

spell_column <- function(column) {
  text <- spell(column)
  # Beside 1200, the point in 1.125 could part thousands.
  if (is.double(column) && !is.object(column) && any(column != round(column), na.rm = TRUE)) text <- sub("^(-?\\d+)$", "\\1.0", text)
  replace(text, is.na(column) | is.na(text), "")
}
