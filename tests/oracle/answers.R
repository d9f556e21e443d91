# Records the results of missMDA and FactoMineR, so that the tests need no R.
# Run in this directory: Rscript answers.R
suppressMessages({library(missMDA); library(FactoMineR)})
data(orange, ozone, vnf)
set.seed(1)

answers <- character()
record <- function(name, values) {
  answers <<- c(answers, paste(name, paste(signif(values, 7), collapse = " ")))
}
simulate <- function(name, n, p, missing_count) {
  X <- matrix(rnorm(n * 3), n) %*% matrix(rnorm(3 * p), 3) + rnorm(n * p)
  X <- round(sweep(X, 2, runif(p, 0.5, 5), "*") + 10, 1)
  X[sample(n * p, missing_count)] <- NA
  write.csv(X, paste0(name, ".csv"), row.names = FALSE, na = "")
  X
}
# Where rounding keeps the criterion above this threshold, R warns and stops at maxiter.
run_to_convergence <- function(impute, ...) impute(..., threshold = 1e-20, maxiter = 20000)

# Imputed values are listed in column-major order.
tables <- list(orange = orange, ozone = ozone[, 1:11], tall = simulate("tall", 200, 8, 240),
               wide = simulate("wide", 15, 60, 135), nearly = simulate("nearly", 60, 10, 3))
for (name in names(tables)) {
  X <- as.matrix(tables[[name]])
  impute_missing <- function(...) run_to_convergence(imputePCA, X, ...)$completeObs[is.na(X)]
  for (S in 1:3) record(paste0(name, "/regularized/", S), impute_missing(ncp = S))
  record(paste0(name, "/unscaled/2"), impute_missing(ncp = 2, scale = FALSE))
  record(paste0(name, "/em/1"), impute_missing(ncp = 1, method = "EM"))
  record(paste0(name, "/gcv"), estim_ncpPCA(scale(X), ncp.max = 3, threshold = 1e-14)$criterion)
}
record("orange/fitted/2", run_to_convergence(imputePCA, orange, ncp = 2)$fittedX)
record("orange/loo", estim_ncpPCA(scale(orange), ncp.max = 3, method.cv = "loo",
                                  threshold = 1e-10, verbose = FALSE)$criterion)

# Memberships of the missing values, in the survey and in its first rows, which are wide
# from 21 down.
for (case in list(c(1232, 4), c(150, 2), c(22, 2), c(21, 2), c(20, 2), c(15, 2))) {
  survey <- droplevels(vnf[seq_len(case[1]), ])
  survey <- survey[, sapply(survey, nlevels) > 1]
  missing_mask <- is.na(survey)[, rep(seq_along(survey), sapply(survey, nlevels))]
  memberships <- run_to_convergence(imputeMCA, survey, ncp = case[2])$tab.disj
  record(paste0("vnf/memberships/", case[1]), round(memberships[missing_mask], 5))
}
complete <- MCA(droplevels(na.omit(vnf)), ncp = 2, graph = FALSE)
record("vnf/mca/eigenvalues", complete$eig[, 1])
record("vnf/mca/categories", complete$var$coord)
record("vnf/mca/contributions", complete$var$contrib / 100)
record("vnf/mca/cos2", complete$var$cos2)
record("vnf/mca/rows", complete$ind$coord[1:20, ])

# Hold out each of ozone's entries once, a tenth at a time, and score imputeFAMD's defaults on them.
squared_error <- mismatch_count <- 0
for (fold in 0:9) {
  held_out <- (row(ozone) + 3 * col(ozone)) %% 10 == fold & !is.na(ozone)
  incomplete <- ozone
  incomplete[held_out] <- NA
  completed <- imputeFAMD(incomplete, ncp = 2)$completeObs
  errors <- scale(completed[1:11] - ozone[1:11], FALSE, sapply(ozone[1:11], sd, na.rm = TRUE))
  squared_error <- squared_error + sum(errors^2, na.rm = TRUE)
  mismatch_count <- mismatch_count + sum(as.matrix(completed[12:13]) != as.matrix(ozone[12:13]), na.rm = TRUE)
}
record("ozone/famd", c(squared_error, mismatch_count))

versions <- paste("# format 1; missMDA", packageVersion("missMDA"), "FactoMineR", packageVersion("FactoMineR"))
writeLines(c(versions, answers), "answers.txt")
