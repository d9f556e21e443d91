# Impute a stack of data sets with mice's defaults, for mice.py.
# Usage: Rscript mice.R INPUT.f64 OUTPUT.f64 ROW_COUNT DRAW_COUNT IS_CATEGORICAL...
# The output is the total time in seconds, then each completed matrix in column-major order.
suppressMessages(library(mice))
arguments <- commandArgs(trailingOnly = TRUE)
row_count <- as.integer(arguments[3])
draw_count <- as.integer(arguments[4])
is_categorical <- as.logical(arguments[-(1:4)])
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)
values[is.nan(values)] <- NA
size <- row_count * length(is_categorical)
stack <- array(values, c(row_count, length(is_categorical), length(values) / size))

set.seed(0)
invisible(mice(nhanes2, m = 1, printFlag = FALSE))  # loads the methods before the timer starts
seconds <- 0
completed <- list()
for (index in seq_len(dim(stack)[3])) {
  frame <- as.data.frame(stack[, , index])
  frame[is_categorical] <- lapply(frame[is_categorical], factor)
  start <- Sys.time()
  imputation <- suppressWarnings(mice(frame, m = draw_count, printFlag = FALSE))
  draws <- complete(imputation, "all")
  seconds <- seconds + as.numeric(Sys.time() - start, units = "secs")
  to_numeric <- function(column) if (is.factor(column)) as.numeric(levels(column))[column] else column
  completed[[index]] <- unlist(lapply(draws, lapply, to_numeric), use.names = FALSE)
}
writeBin(c(seconds, unlist(completed)), arguments[2])
