# Times one R peer of peers_learning.py on the files in a folder, and writes its answer there.
source(file.path(dirname(sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))), "measuring.R"))
answer <- suppressMessages(switch(arguments[1],
  leaf_order = {
    library(seriation)
    apart <- as.dist(1 - cor(t(x)))
    tree <- hclust(apart, "average")
    leaves <- get_order(timed(seriate(apart, "OLO", control = list(hclust = tree))))
    sum(as.matrix(apart)[cbind(leaves[-1], leaves[-nrow(x)])])
  },
  ellipse = {
    library(seriation)
    get_order(timed(seriate(as.dist(1 - cor(t(x))), "R2E"))) - 1
  },
  consensus = {
    # Its resampling alone, without the plots and trees that ConsensusClusterPlus() adds.
    loadNamespace("ConsensusClusterPlus")
    found <- timed(ConsensusClusterPlus:::ccRun(
      d = as.dist(x), maxK = 6, repCount = 500, diss = TRUE, pItem = 0.8, pFeature = 1,
      innerLinkage = "average", distance = "euclidean", clusterAlg = "pam", verbose = FALSE))
    unlist(found[2:6])
  },
  som = {
    library(kohonen)
    mean(timed(som(x, somgrid(6, 5), rlen = 100))$distances)
  }))
write_answer(answer)
