# limma's tests of sets, for real_pathways.py, which runs this in the folder of the three inputs.
suppressMessages(library(edgeR))
counts <- read.csv("counts.csv", row.names = 1)
sheet <- read.csv("samples.csv")
symbols <- read.csv("symbols.csv")$symbol
design <- model.matrix(~ celltype + dex, sheet)
named <- symbols != ""
logs <- voom(calcNormFactors(DGEList(counts)), design)[named, ]

lines <- strsplit(unlist(lapply(commandArgs(TRUE), readLines)), "\t")
sets <- setNames(lapply(lines, function(line) line[-(1:2)]), sapply(lines, `[`, 1))
rows <- ids2indices(sets, symbols[named])
rows <- rows[lengths(rows) >= 5 & lengths(rows) <= 500]

changes <- fry(logs, rows, design, sort = "none")
stands_out <- camera(logs, rows, design, inter.gene.cor = 0, sort = FALSE)
found <- pmax(changes$FDR, stands_out$FDR) <= 0.05 & changes$Direction == stands_out$Direction
table <- data.frame(set = names(rows), q_value = changes$FDR, q_competitive = stands_out$FDR, found)
write.csv(table[order(stands_out$PValue), ], "sets.csv", row.names = FALSE)
