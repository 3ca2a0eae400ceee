# Both hooks are given every changed JSON and YAML file, and cfnforge picks out the templates by their content.
- id: cfnforge-validate
  name: cfnforge validate
  description: Checks CloudFormation templates. The first run builds cfnforge, which needs Rust and Python 3.11 to 3.15.
  entry: cfnforge validate --skip-non-templates
  language: python
  files: \.(json|ya?ml|template)$
  require_serial: true

- id: cfnforge-validate-installed
  name: cfnforge validate
  description: Checks CloudFormation templates with the cfnforge that is on the PATH.
  entry: cfnforge validate --skip-non-templates
  language: system
  files: \.(json|ya?ml|template)$
  require_serial: true
