rule download:
    output:
        "results/_downloads/{file}",
    log:
        "results/_logs/download/{file}.log",
    priority: DATA
    # Compute nodes often have no network.
    localrule: True
    conda:
        "../envs/environment.yaml"
    params:
        source=lambda wildcards: source_of(wildcards.file),
    script:
        "../scripts/download.py"
