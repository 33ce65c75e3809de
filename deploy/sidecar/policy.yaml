version: 1
mode: monitor
rules: []
