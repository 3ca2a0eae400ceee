"""The settings that jsii reads when it starts Node.js, and the fixtures that the tests share."""

import os

# The CDK's own validator knows only AWS's real schemas.
os.environ.update(CDK_VALIDATION="false", JSII_DEPRECATED="quiet", AWS_EC2_METADATA_DISABLED="true")

import pytest
import schemas
from support import Project, new_stack


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """The constructs for the repository's example schemas and for those of `schemas`, as the package `cfn_resources`."""
    return Project(tmp_path_factory.mktemp("project")).build(schemas.ALL, with_specs=True).load()


@pytest.fixture
def stack(tmp_path):
    return new_stack(tmp_path / "cdk.out")
