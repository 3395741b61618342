# The peers' q-values for each draw in a folder, by their documented default recipes.
suppressMessages({
  library(edgeR)
  library(DESeq2)
  library(sva)
})
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
group <- factor(readLines("groups.txt"))
design <- model.matrix(~group)
effects <- 2:ncol(design)

by_limma <- function(values, model = design) {
  topTable(eBayes(lmFit(values, model)), coef = effects, n = Inf, sort.by = "none")$adj.P.Val
}

by_edger <- function(counts) {
  fit <- glmQLFit(estimateDisp(counts, design), design)
  p.adjust(glmQLFTest(fit, coef = effects)$table$PValue, "BH")
}

by_deseq2 <- function(counts) {
  data <- DESeqDataSetFromMatrix(counts, data.frame(group), ~group)
  fit <- if (length(effects) == 1) {
    DESeq(data, quiet = TRUE)
  } else {
    DESeq(data, test = "LRT", reduced = ~1, quiet = TRUE)
  }
  results(fit, alpha = 0.05)$padj
}

by_all_three <- function(counts) {
  data.frame(
    limma = by_limma(voom(counts, design)),
    edgeR = by_edger(counts),
    DESeq2 = suppressMessages(by_deseq2(counts$counts)),
    row.names = rownames(counts)
  )
}

by_sva <- function(counts) {
  set.seed(1)
  scaled <- cpm(counts) * mean(counts$samples$lib.size) / 1e6
  time <- system.time(capture.output(found <- svaseq(scaled, design, design[, 1, drop = FALSE])))
  model <- if (found$n.sv > 0) cbind(design, found$sv) else design
  data.frame(
    sva = by_limma(voom(counts, model), model),
    plain = by_limma(voom(counts, design)),
    seconds = time[["user.self"]],
    row.names = rownames(counts)
  )
}

for (file in list.files(pattern = "\\.csv$")) {
  values <- as.matrix(read.csv(file, row.names = 1))
  if (arguments[2] == "log2") {
    q_values <- data.frame(limma = by_limma(values), row.names = rownames(values))
  } else {
    counts <- DGEList(values)
    counts <- calcNormFactors(counts[filterByExpr(counts, group = group), , keep.lib.sizes = FALSE])
    q_values <- if (arguments[2] == "sva") by_sva(counts) else by_all_three(counts)
  }
  write.csv(q_values, paste0(file, ".q"))
}
