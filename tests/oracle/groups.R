# Records the results of FactoMineR and missMDA for groups, mixed data and supplementary variables.
# groups.py writes the cases and runs: Rscript groups.R CASE_DIRECTORY MASK_COUNT OUTPUT
suppressMessages({library(missMDA); library(FactoMineR)})
arguments <- commandArgs(trailingOnly = TRUE)
data(wine, package = "FactoMineR")
data(orange)

# A matrix is listed row by row.
answers <- character()
record <- function(name, values) {
  answers <<- c(answers, paste(name, paste(signif(t(as.matrix(values)), 10), collapse = " ")))
}
# Categories are listed by variable, and then alphabetically.
for (j in 1:2) wine[[j]] <- factor(as.character(wine[[j]]))

fit <- MFA(wine[, 3:29], group = c(5, 3, 10, 9), type = rep("s", 4), ncp = 4, graph = FALSE)
record("mfa/eigenvalues", fit$eig[, 1])
record("mfa/scores", fit$ind$coord)
record("mfa/partial_scores", fit$ind$coord.partiel)
record("mfa/loadings", fit$quanti.var$cor)
record("mfa/group_contributions", fit$group$contrib / 100)
record("mfa/rv", fit$group$RV[1:4, 1:4])

fit <- FAMD(wine[, c(1, 2, 30, 31)], ncp = 4, graph = FALSE)
record("famd/eigenvalues", fit$eig[, 1])
record("famd/scores", fit$ind$coord)
record("famd/loadings", fit$quanti.var$coord)
record("famd/categories", fit$quali.var$coord)
record("famd/variable_contributions", fit$var$contrib[names(wine)[c(1, 2, 30, 31)], ] / 100)

record_supplementary <- function(name, fit, correlations, categories) {
  record(paste0("supplementary/", name, "/scores"), fit$ind$coord)
  record(paste0("supplementary/", name, "/correlations"), correlations)
  record(paste0("supplementary/", name, "/categories"), categories)
}
fit <- PCA(wine[, -1], ncp = 3, quali.sup = 1, quanti.sup = 29:30, graph = FALSE)
record_supplementary("pca", fit, fit$quanti.sup$coord, fit$quali.sup$coord)
record("supplementary/pca/correlation_ratios", fit$quali.sup$eta2)
binary <- as.data.frame(lapply(wine[, 3:8], function(x) factor(x > median(x))))
fit <- MCA(cbind(wine[, c(2, 30, 31)], binary), ncp = 3, quali.sup = 1, quanti.sup = 2:3, graph = FALSE)
record_supplementary("mca", fit, fit$quanti.sup$coord, fit$quali.sup$coord)
fit <- FAMD(wine[, c(1, 3:7, 2, 30, 31)], ncp = 3, sup.var = 7:9, graph = FALSE)
record_supplementary("famd", fit, fit$quanti.sup$coord, fit$quali.sup$coord)

imputation <- imputeMFA(orange, group = c(5, 3), ncp = 2, threshold = 1e-14)
record("orange/completed", imputation$completeObs)

# For each mask, the mean squared error on the hidden entries, in column variances: at missMDA's
# default threshold, and at its fixed point.
for (method in c("mfa", "multilevel")) for (case in dir(file.path(arguments[1], method))) {
  read_input <- function(key) read.csv(file.path(arguments[1], method, case, paste0(key, ".csv")))
  complete <- as.matrix(read_input("complete"))
  codes <- read_input("codes")[[1]]
  ranks <- read_input("ranks")[[1]]
  impute <- switch(method,
    mfa = function(X, ...) imputeMFA(X, tabulate(codes + 1), ranks, ...)$completeObs,
    multilevel = function(X, ...) {
      imputeMultilevel(cbind(group = factor(codes), X), 1, ranks[1], ranks[2], ...)$completeObs[, -1]
    })
  compute_error <- function(index, ...) {
    X <- read_input(index)
    errors <- sweep(as.matrix(impute(X, ...)) - complete, 2, apply(complete, 2, sd), "/")
    mean(errors[is.na(X)]^2)
  }
  indices <- seq_len(as.integer(arguments[2])) - 1
  record(paste(method, case, "default", sep = "/"), sapply(indices, compute_error))
  record(paste(method, case, "converged", sep = "/"), sapply(indices, compute_error, threshold = 1e-11))
}

versions <- paste("# format 1; missMDA", packageVersion("missMDA"), "FactoMineR", packageVersion("FactoMineR"))
writeLines(c(versions, answers), arguments[3])
