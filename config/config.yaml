# What `snakemake --cores all` runs. As it stands, that is the bundled examples.
studies:
  - config/studies/leukemia.yaml
  - config/studies/lymphoma.yaml
  - config/studies/yeast.yaml

## For your own data, delete the list above, and take the first "# " off each line below that has
## a single one. Any setting of a study file can stand here: see docs/study-file.md.
## Paths start from the folder in which you type `snakemake`.

# name: my-study                    # The results go to results/my-study.
# dataset:
#   matrix: resources/examples/leukemia/matrix.tsv  # Genes in rows, and samples in columns.
#   samples: config/samples.tsv     # One row for each sample, with its name in the first column.
#   scale: standardized             # Or counts, linear or log2. Leave it out if it is plain.
# design:
#   group: class                    # The column of the sheet with the groups to compare.
#   reference: ALL                  # The group that the others are compared with.

## The design may also name a block (a batch), a subject, covariates, a time or survival.
## Without `prepare`, counts and linear values are filtered, normalized and logged as they need.
## Without `analyses`, all those that the design allows are run. To choose them, list them:
## analyses: {qc: {}, svd: {}, test: {min_fold: 1.5}}
