\name{specgrid-package}
\alias{specgrid-package}
\alias{specgrid}
\alias{sg_binary}
\title{Graphs, Options and the Program}
\description{
  Fit models to networks with \code{\link{sg_fit}}, compare groups of them with \code{\link{sg_compare}}, and run Monte
  Carlo studies with \code{\link{sg_run}}. All computing is done by the program \command{specgrid}. Its flags are
  arguments here: where a message says \option{--drop-isolated}, pass \code{drop_isolated = TRUE}.
}
\usage{sg_binary()}
\value{
  \code{sg_binary} returns the program's path: the environment variable \env{SPECGRID_BINARY}, or else the program that
  was built when the package was installed, or else the one on the \env{PATH}. One of another release is an error,
  unless it has the same interface.
}
\section{Graphs}{
  \code{graphs} is an \pkg{igraph} graph, an adjacency matrix of base R or \pkg{Matrix}, or the path of a file or
  folder; a list of these, whose names are kept; or a three-dimensional array of matrices, named by its \code{dimnames}. Graphs are made simple and
  undirected, and a message says what that took. The rows of a matrix are matched to its columns by their names.
}
\section{Options for reading graphs}{
  \describe{
    \item{\code{weights}}{\code{"keep"} puts the weights in the matrix, and \code{"ignore"} does not. By default they are ignored.}
    \item{\code{threshold}}{Keep the edges whose weight is above this.}
    \item{\code{density}}{Keep this share of all pairs, the heaviest first.}
    \item{\code{absolute}}{Drop the signs of the weights.}
    \item{\code{drop_isolated}}{Leave out vertices without an edge.}
    \item{\code{largest_component}}{Keep only the largest connected component.}
    \item{\code{scale}}{What divides the eigenvalues: \code{"n"}, \code{"degree"} or \code{"none"}. Not for fits and dimensions.}
    \item{\code{columns}}{The ends of an edge in a table, and its weight. \code{c("source", "target", NAME)} takes the
      weights of a graph from the edge attribute NAME, in place of \code{weight}.}
    \item{\code{format}}{The format of files, where it is not detected. \code{"bipartite"} and \code{"matrix"} also apply to matrices.}
    \item{\code{variable}}{The array, sheet or key to read from each file.}
    \item{\code{threads}}{Threads that compute. The default is all cores.}
    \item{\code{memory}}{The most memory to use, such as \code{"8GiB"}.}
  }
  Any other argument goes to the program as a flag.
}
\section{Conditions}{
  Notes and progress are messages, and the program's warnings have the class \code{specgrid_warning}. Errors have the
  class \code{specgrid_error}, and also \code{specgrid_input_error} if an argument, a graph or a study was refused.
  An interrupt stops the program.
}
