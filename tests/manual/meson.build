script_tests += {
  'docs-code': [files('blocks.py'), compilers['cuda']],
  'docs-links': [files('links.py')],
  'docs-report': [files('report.py')],
}
