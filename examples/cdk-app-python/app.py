"""The CDK app. docs/python.md says how to generate and install its constructs."""

import os

from aws_cdk import App, Validations
from cdk_nag import AwsSolutionsChecks
from shop import add_stacks

app = App(outdir=os.environ.get("CDK_OUTDIR", "cdk.out"))
add_stacks(app)
Validations.of(app).add_plugins(AwsSolutionsChecks(app))
app.synth()
