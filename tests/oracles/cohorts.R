# limma or Cox's model in each cohort, joined by metafor, on the inputs of make.R.
# Run here: Rscript cohorts.R
suppressMessages({library(limma); library(metafor); library(survival)})
save <- function(x, name) write.table(format(as.data.frame(x), digits = 12, trim = TRUE), name,
                                      sep = "\t", quote = FALSE, row.names = FALSE)
joined <- function(effects, errors) t(sapply(seq_len(nrow(effects)), function(gene) {
  fit <- rma(effects[gene, ], sei = errors[gene, ], method = "FE")
  c(first = effects[gene, 1][[1]], effect = fit$b[1], standard_error = fit$se, p_value = fit$pval,
    cochran_q = fit$QE, i_squared = fit$I2 / 100, p_heterogeneity = fit$QEp)
}))

# Three cohorts of two against two.
values <- as.matrix(read.delim("complete.tsv"))
fits <- lapply(1:3, function(cohort) {
  own <- values[, c(2 * cohort - 1:0, 2 * cohort + 5:6)]
  eBayes(lmFit(own, cbind(1, c(0, 0, 1, 1))))
})
effects <- sapply(fits, function(fit) fit$coefficients[, 2])
errors <- sapply(fits, function(fit) fit$stdev.unscaled[, 2] * sqrt(fit$s2.post))
save(joined(effects, errors)[1:40, c("first", "effect", "cochran_q", "i_squared")], "cohorts_limma.tsv")

# Three cohorts of 30 patients.
set.seed(1)
patients <- data.frame(cohort = rep(1:3, each = 30), g = round(matrix(rnorm(90 * 6), 90), 2))
patients$time <- rank(rexp(90, exp(patients$g.1 + patients$g.2 * (patients$cohort - 2))))
patients$event <- rbinom(90, 1, 0.8)
cox <- function(column) sapply(split(patients, patients$cohort), function(own) sapply(2:7, function(gene)
  coef(summary(coxph(Surv(own$time, own$event) ~ own[[gene]])))[, column] / log(2)))
save(patients, "cohorts_patients.tsv")
save(joined(cox("coef"), cox("se(coef)")), "cohorts_cox.tsv")
