# Records mice's completed data and its pooled models, so that the tests need no R.
# Run in this directory: Rscript pooling.R
suppressMessages(library(mice))
data(ozone, package = "missMDA")
imputation <- mice(ozone[1:50, c("maxO3", "T12", "vent", "pluie")], m = 4, seed = 1, printFlag = FALSE)
draws <- complete(imputation, "long")
write.csv(draws[names(draws) != ".id"], "pooling_draws.csv", row.names = FALSE, quote = FALSE)

summarise_models <- function(name, models) {
  pooled <- pool(models)
  table <- summary(pooled, conf.int = TRUE)
  data.frame(model = name, estimate = table$estimate, standard_error = table$std.error,
             dof = table$df, p_value = table$p.value, low = table[["2.5 %"]],
             high = table[["97.5 %"]], fmi = pooled$pooled$fmi)
}
control <- glm.control(epsilon = 1e-14)
answers <- rbind(
  summarise_models("ols", with(imputation, lm(maxO3 ~ T12 + vent))),
  summarise_models("logit", with(imputation, glm(pluie == "Sec" ~ T12, binomial, control = control))))
write.csv(answers, "pooling_answers.csv", row.names = FALSE, quote = FALSE)
