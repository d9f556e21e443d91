# One job of groups.py, at missMDA's defaults.
# Usage: Rscript groups.R JOB TABLE.f64 CODES.f64 ROWS S OUT.f64
suppressMessages(library(missMDA))
arguments <- commandArgs(trailingOnly = TRUE)
read_numbers <- function(path) readBin(path, "double", file.size(path) / 8)
X <- matrix(read_numbers(arguments[2]), as.integer(arguments[4]))
X[is.nan(X)] <- NA
X <- as.data.frame(X)
codes <- read_numbers(arguments[3])
S <- as.integer(arguments[5])

started <- Sys.time()
completed <- switch(arguments[1],
  mfa = imputeMFA(X, group = tabulate(codes + 1), ncp = S)$completeObs,
  multilevel = imputeMultilevel(cbind(group = factor(codes), X), ncpB = S, ncpW = S)$completeObs[, -1])
seconds <- as.numeric(Sys.time() - started, units = "secs")
writeBin(c(seconds, as.vector(as.matrix(completed))), arguments[6])
