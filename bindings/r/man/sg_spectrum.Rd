\name{sg_spectrum}
\alias{sg_spectrum}
\alias{sg_distance}
\alias{sg_dimension}
\title{Spectra, Distances and Spectral Dimension}
\description{
  The eigenvalues and spectral entropy of networks, the distances between the spectra of each two, and the spectral
  dimension of each one's largest component, which needs 50 vertices.
}
\usage{
sg_spectrum(graphs, ..., matrix = "adjacency", spectrum = NULL, seed = NULL,
            figures = TRUE, quiet = FALSE)
sg_distance(graphs, ..., dist = NULL, matrix = "adjacency", spectrum = NULL,
            seed = NULL, quiet = FALSE)
sg_dimension(graphs, ..., cutoff = NULL, figures = TRUE, quiet = FALSE)
}
\arguments{
  \item{graphs}{One or more \link[=specgrid-package]{graphs}.}
  \item{\dots}{\link[=specgrid-package]{Options for reading graphs}, such as \code{weights = "keep"}.}
  \item{matrix}{\code{"adjacency"}, \code{"laplacian"} or \code{"normalized-laplacian"}.}
  \item{spectrum}{\code{"exact"}, or the approximate \code{"lanczos"}. The default is exact up to 10,000 vertices.}
  \item{seed}{The seed of an approximate spectrum.}
  \item{dist}{\code{"l1-cdf"}, \code{"l1-density"} or \code{"jensen-shannon"}, to get that distance as a \code{\link{dist}} object.}
  \item{cutoff}{The share of the eigenvalues to which the line is fitted.}
  \item{figures}{Whether to draw the \link[=sg_figures]{figure}.}
  \item{quiet}{Whether to hide notes and progress.}
}
\value{
  A data frame with a row for each network, or for each pair. \code{eigenvalues} is a list of vectors, ascending and
  unscaled. In the distance \code{kl}, \code{network} is the observed one and \code{reference} the other.
}
\examples{
graphs <- list(er = sg_sample("er", 60, p = 0.1, into = "matrix"),
               ws = sg_sample("ws", 60, p = 0.1, into = "matrix"))
sg_spectrum(graphs)
sg_distance(graphs)
sg_dimension(graphs$ws)
}
