\name{sg_compare}
\alias{sg_compare}
\title{Compare Groups of Networks}
\description{Tests by a wild bootstrap whether the spectra of subjects' networks differ by group or change with a number, and clusters them.}
\usage{
sg_compare(graphs, subjects = NULL, term = NULL, ..., adjust = NULL,
           within = NULL, subject = NULL, regions = FALSE,
           permutations = 9999, seed = 1, clusters = NULL,
           clustering = "ward", matrix = "adjacency", spectrum = NULL,
           out = NULL, quiet = FALSE)
}
\arguments{
  \item{graphs}{Three or more \link[=specgrid-package]{graphs}. With weights they need \code{weights = "keep"} or \code{"ignore"}.}
  \item{subjects}{A data frame or file with a row for each network, or a vector with the group of each. Rows are matched
    to named networks by the column or row names that hold their names, and to unnamed ones in order. Factors are groups,
    in the order of their levels.
    Where the pairing is in doubt, \code{match} must settle it. Without subjects, the networks are only clustered.}
  \item{term}{The column to test, or an interaction such as \code{"group:session"}. Each of several is a test of its own.}
  \item{\dots}{\link[=specgrid-package]{Options for reading graphs}, and those below.}
  \item{adjust}{Covariates: columns, or \code{"density"}, \code{"edges"}, \code{"strength"} or \code{"vertices"}.}
  \item{within}{The column of the pairs or strata within which subjects are compared.}
  \item{subject}{The column that says who each network belongs to. The default is the id by which rows were matched.}
  \item{regions}{Whether to test each vertex too, into the data frame \code{regions}.}
  \item{permutations, seed}{The number of random draws in each test, and their seed. \code{set.seed} has no effect.}
  \item{clusters}{The number of clusters. The default is that with the best silhouettes.}
  \item{clustering}{\code{"ward"}, \code{"average"}, \code{"complete"} or \code{"k-medoids"}.}
  \item{matrix}{\code{"adjacency"}, \code{"laplacian"} or \code{"normalized-laplacian"}.}
  \item{spectrum}{\code{"exact"}, or the approximate \code{"lanczos"}. The default is exact up to 10,000 vertices.}
  \item{out}{A folder in which to keep the CSV files, figures and \file{report.html}.}
  \item{quiet}{Whether to hide notes and progress.}
}
\section{Further options}{
  \describe{
    \item{\code{match}}{The columns that match rows to networks, or \code{"order"}.}
    \item{\code{groups}, \code{numbers}}{Columns to take as groups, or as numbers.}
    \item{\code{levels}}{The groups of columns in their order, such as \code{list(dose = c("low", "high"))}.}
    \item{\code{density}, \code{threshold}}{Several values are a sweep, with one corrected p-value and the data frame \code{sweep}.}
    \item{\code{missing}}{The codes for a missing value in the table, such as \code{c(-9999, "n/a")}, in place of the usual ones.}
    \item{\code{missing_regions}}{\code{"drop"} takes regions that some networks lack out of all, and \code{"isolate"} keeps them as isolated vertices.}
    \item{\code{drop_incomplete}}{Leave out, and name, the subjects that lack a network, a row or a value.}
    \item{\code{correlate}, \code{between}, \code{pairs}}{A statistic such as \code{"largest"}, the column with the two
      lists between which it is correlated, and the column that pairs their networks.}
    \item{\code{autocorrelate}, \code{order}, \code{lags}}{A statistic to correlate along a time series, the column of times, and the largest lag.}
    \item{\code{distances}}{Whether to return the matrix of distances. The default is to do so for up to 2000 networks.}
  }
}
\value{
  An \code{htest} of the term, or else of the correlation or the autocorrelation; \code{htests} lists all that were asked
  for. With several terms the result is no \code{htest}, and only \code{htests} has them.
  The p-value joins the test of the pseudo-F with that of the spectra's features. The object also holds the data
  frames \code{comparisons}, \code{features}, \code{pairs}, \code{positions} and others, and the matrix \code{distances}.
}
\examples{
graphs <- lapply(rep(c(0.2, 0.3), each = 6),
                 function(p) sg_sample("er", 30, p = p, into = "matrix"))
test <- sg_compare(graphs, rep(c("control", "patient"), each = 6))
test$p.value
test$features
}
