usage:
  mandatory-flags:
    desc: Name your matrix and design in `config/config.yaml`; as shipped, it runs the bundled examples.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: false
