name: tokgate's build cache
description: A part of the tokgate action. It saves at once, since a gate that fails must keep its build too.

inputs:
  operation:
    description: restore or save.
    required: true
  key:
    description: Names the source and the system.
    required: true
  path:
    description: The installation.
    required: true

runs:
  using: composite
  steps:
    - if: inputs.operation == 'restore'
      uses: actions/cache/restore@v4
      with:
        key: ${{ inputs.key }}
        path: ${{ inputs.path }}
    - if: inputs.operation == 'save'
      uses: actions/cache/save@v4
      with:
        key: ${{ inputs.key }}
        path: ${{ inputs.path }}
