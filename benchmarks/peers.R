# Times one R peer on the files in a folder, and writes its answer there.
source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), "measuring.R"))
maxt <- function(count) {
  library(multtest)
  found <- timed(mt.maxT(x, labels, B = count))
  found$adjp[order(found$index)]
}
answer <- suppressMessages(switch(arguments[1],
  maxt_all = maxt(0),
  maxt_sampled = maxt(10000),
  sam = {
    library(samr)
    timed({
      fit <- samr(list(x = x, y = labels + 1, logged2 = TRUE), "Two class unpaired", nperms = 1000)
      samr.compute.delta.table(fit)
      fit$tt
    })
  },
  voom = {
    library(limma)
    design <- model.matrix(~ factor(labels))
    work <- function() eBayes(lmFit(voom(x, design), design))$t[, -1]
    work()  # So that loading code does not count.
    timed(work())
  },
  donors = {
    library(limma)
    library(statmod)
    # The labels are columns of group and donor.
    sheet <- matrix(labels, ncol = 2, byrow = TRUE)
    design <- model.matrix(~ sheet[, 1])
    timed({
      correlation <- duplicateCorrelation(x, design, block = sheet[, 2])$consensus.correlation
      c(correlation, eBayes(lmFit(x, design, block = sheet[, 2], correlation = correlation))$t[, 2])
    })
  },
  mroast = {
    library(limma)
    # The labels are the groups, then the number of rotations, then each gene's set.
    design <- model.matrix(~ labels[seq_len(ncol(x))])
    sets <- split(seq_len(nrow(x)), tail(labels, nrow(x)))
    timed(mroast(x, sets, design, nrot = labels[ncol(x) + 1], sort = "none"))$PValue
  },
  rma = {
    library(affy)
    brain <- function() {
      probes <- read.delim(arguments[4])
      cells <- split(probes$Probe.X + 640 * probes$Probe.Y + 1, probes$Probe.Set.Name)
      assign("chip", list2env(lapply(cells, function(pm) cbind(pm = pm, mm = NA))), globalenv())
      exprs(rma(ReadAffy(celfile.path = arguments[3], cdfname = "chip"), verbose = FALSE))
    }
    brain()  # So that loading code does not count.
    found <- timed(brain())
    found[sort(rownames(found), method = "radix"), ]
  },
  coxph = {
    library(survival)
    # The labels are columns of time, event, age and stratum.
    patients <- setNames(as.data.frame(matrix(labels, ncol = 4, byrow = TRUE)), c("time", "event", "age", "centre"))
    one <- function(gene) {
      fit <- coxph(Surv(time, event) ~ gene + age + strata(centre), cbind(patients, gene))
      exp(coef(fit)[1] + c(0, -1, 1) * qnorm(0.975) * sqrt(fit$var[1, 1]))
    }
    timed(apply(unname(x), 1, one))
  }))
write_answer(answer)
