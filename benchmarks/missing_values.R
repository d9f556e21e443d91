# One job of missing_values.py, at missMDA's defaults.
# Usage: Rscript missing_values.R JOB TABLE.f64 ROWS S REPEATS OUT.f64
suppressMessages(library(missMDA))
arguments <- commandArgs(trailingOnly = TRUE)
job <- arguments[1]
X <- matrix(readBin(arguments[2], "double", file.size(arguments[2]) / 8), as.integer(arguments[3]))
X[is.nan(X)] <- NA
S <- as.integer(arguments[4])
if (job == "survey") X <- as.data.frame(lapply(as.data.frame(X), factor))

run <- switch(job,
  impute = function() imputePCA(X, ncp = S)$completeObs,
  survey = function() imputeMCA(X, ncp = S)$tab.disj,
  loo = function() estim_ncpPCA(X, ncp.max = S, method.cv = "loo", verbose = FALSE)$criterion,
  draws = function() MIPCA(X, ncp = S, nboot = 100)$res.imputePCA)

seconds <- Inf
for (i in seq_len(as.integer(arguments[5]))) {
  started <- Sys.time()
  result <- suppressWarnings(run())
  seconds <- min(seconds, as.numeric(Sys.time() - started, units = "secs"))
}
writeBin(c(seconds, as.vector(as.matrix(result))), arguments[6])
