\name{sg_figures}
\alias{sg_figures}
\alias{sg_save_figure}
\alias{plot.specgrid}
\title{Show and Save Figures}
\description{
  In \pkg{knitr} and Jupyter a result shows its figures by itself. Elsewhere \code{plot} opens them in the viewer or
  the browser.
}
\usage{
sg_figures(x)
\method{plot}{specgrid}(x, ...)
sg_save_figure(figure, path, overwrite = FALSE)
}
\arguments{
  \item{x}{A result of this package.}
  \item{\dots}{Not used.}
  \item{figure}{One of \code{sg_figures(x)}.}
  \item{path}{A file name that ends in \file{.svg} or \file{.pdf}.}
  \item{overwrite}{Whether to replace a file that exists.}
}
\value{\code{sg_figures} returns the figures by name. Each has a \code{caption}, and its \code{svg} and \code{pdf} as raw vectors.}
\examples{
spectrum <- sg_spectrum(sg_sample("er", 60, p = 0.1, into = "matrix"))
sg_save_figure(sg_figures(spectrum)[[1]], tempfile(fileext = ".pdf"))
}
