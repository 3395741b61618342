# The peers' q-values for each draw in a folder, by their documented default recipes.
suppressMessages({
  library(edgeR)
  library(DESeq2)
})
arguments <- commandArgs(trailingOnly = TRUE)
setwd(arguments[1])
group <- factor(readLines("groups.txt"))
design <- model.matrix(~group)
effects <- 2:ncol(design)

by_limma <- function(values) {
  topTable(eBayes(lmFit(values, design)), coef = effects, n = Inf, sort.by = "none")$adj.P.Val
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

for (file in list.files(pattern = "\\.csv$")) {
  values <- as.matrix(read.csv(file, row.names = 1))
  if (arguments[2] == "counts") {
    counts <- DGEList(values)
    counts <- calcNormFactors(counts[filterByExpr(counts, group = group), , keep.lib.sizes = FALSE])
    q_values <- data.frame(
      limma = by_limma(voom(counts, design)),
      edgeR = by_edger(counts),
      DESeq2 = suppressMessages(by_deseq2(counts$counts)),
      row.names = rownames(counts)
    )
  } else {
    q_values <- data.frame(limma = by_limma(values), row.names = rownames(values))
  }
  write.csv(q_values, paste0(file, ".q"))
}
