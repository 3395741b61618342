# What the scripts of peers share. Each is run as: Rscript SCRIPT WORK FOLDER [FILE...]
arguments <- commandArgs(TRUE)
setwd(arguments[2])
x <- as.matrix(read.delim("matrix.tsv", header = FALSE))
labels <- scan("labels.txt", quiet = TRUE)
set.seed(1)
timed <- function(call) {
  capture.output(seconds <- system.time(value <- call)[["elapsed"]])
  cat(seconds)
  value
}
write_answer <- function(answer) writeLines(format(answer, digits = 15), "answer.txt")
