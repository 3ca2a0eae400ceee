"""Generated classes in place of those of aws-cdk-lib: for Aspects, cdk-nag, mixins and the CDK's own constructs."""

import json
import sys

import aws_cdk as cdk
import jsii
import pytest
from aws_cdk import aws_events, aws_iam, aws_kinesisanalytics, aws_kinesisanalyticsv2, aws_s3
from support import new_stack, run, template, written

BLOCKED = dict.fromkeys(
    ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"], True
)


@pytest.fixture
def Bucket(project):
    return project.aws_s3.CfnBucket


def test_an_aspect_for_the_cdks_class_reads_and_changes_ours(Bucket, stack):
    theirs = aws_s3.CfnBucket
    seen = []

    @jsii.implements(cdk.IAspect)
    class Versioning:
        def visit(self, node):
            if isinstance(node, theirs):
                value = node.versioning_configuration
                is_struct = isinstance(value, theirs.VersioningConfigurationProperty)
                seen.append((is_struct, cdk.Tokenization.is_resolvable(value), value.status, stack.resolve(value)))
                node.versioning_configuration = theirs.VersioningConfigurationProperty(status="Enabled")
                # The schema lacks this property.
                node.accelerate_configuration = theirs.AccelerateConfigurationProperty(acceleration_status="Enabled")

    bucket = Bucket(stack, "Bucket", versioning_configuration={"Status": "Suspended"}, novelty="new")
    cdk.Aspects.of(stack).add(Versioning())
    assert written(bucket) == {
        "VersioningConfiguration": {"Status": "Enabled"},
        "AccelerateConfiguration": {"AccelerationStatus": "Enabled"},
        "Novelty": "new",
    }
    assert seen == [(True, False, "Suspended", {"status": "Suspended"})]


def test_a_record_that_was_read_keeps_the_fields_that_the_cdk_lacks(Bucket, stack):
    first = Bucket(stack, "First", public_access_block_configuration={"block_novelties": True})
    value = first.public_access_block_configuration
    assert value == Bucket.PublicAccessBlockConfigurationProperty(block_novelties=True)
    second = Bucket(stack, "Second", public_access_block_configuration=cdk.Fn.condition_if("Is", value, value))
    assert written(second)["PublicAccessBlockConfiguration"] == {"Fn::If": ["Is", *[{"BlockNovelties": True}] * 2]}


def test_the_cdks_class_takes_our_record_unless_it_would_drop_a_field(Bucket, stack, tmp_path):
    logging = Bucket.LoggingConfigurationProperty(log_file_prefix="a")
    theirs = aws_s3.CfnBucket(stack, "Direct", logging_configuration=logging)
    either = aws_s3.CfnBucket(stack, "Either", logging_configuration=cdk.Fn.condition_if("Is", logging, logging))
    plain = cdk.CfnResource(stack, "Plain", type="Acme::Test::Other", properties={"LoggingConfiguration": logging})
    plain.add_property_override("Other", logging)
    expected = {"LogFilePrefix": "a"}
    assert written(theirs) == {"LoggingConfiguration": expected}
    assert written(either) == {"LoggingConfiguration": {"Fn::If": ["Is", expected, expected]}}
    assert written(plain) == {"LoggingConfiguration": expected, "Other": expected}

    newer = Bucket.PublicAccessBlockConfigurationProperty(block_novelties=True)
    with pytest.raises(RuntimeError, match=r"would drop PublicAccessBlockConfigurationProperty\.block_novelties"):
        written(aws_s3.CfnBucket(new_stack(tmp_path / "other"), "Bucket", public_access_block_configuration=newer))


def test_a_mixin_writes_through_and_keeps_what_it_cannot_see(Bucket, stack):
    mixins = pytest.importorskip("aws_cdk.aws_s3.mixins")
    bucket = Bucket(
        stack, "Bucket", public_access_block_configuration={"block_novelties": True, "block_public_acls": False}
    )
    bucket.with_(mixins.BucketVersioning(), mixins.BucketBlockPublicAccess())
    assert bucket.versioning_configuration.status == "Enabled"
    block = written(bucket)["PublicAccessBlockConfiguration"]
    assert (len(block), set(block.values())) == (5, {True})


def test_what_javascript_writes_is_validated(Bucket, stack):
    bucket = Bucket(stack, "Bucket")
    aws_s3.CfnBucket.versioning_configuration.fset(bucket, {"status": "On"})
    with pytest.raises(RuntimeError, match=r'versioning_configuration\.status is "On"'):
        written(bucket)


def test_cdk_nag_finds_what_it_finds_in_the_cdks_classes(Bucket, tmp_path):
    nag = pytest.importorskip("cdk_nag")

    def findings(bucket_class, outdir):
        stack = new_stack(outdir)
        app = cdk.Stage.of(stack)
        bucket_class(stack, "Open", public_access_block_configuration={"blockPublicAcls": False})
        block = bucket_class.PublicAccessBlockConfigurationProperty(**BLOCKED)
        guarded = bucket_class(stack, "Guarded", public_access_block_configuration=block)
        guarded.logging_configuration = bucket_class.LoggingConfigurationProperty(destination_bucket_name="logs")
        report = nag.AwsSolutionsChecks(app).validate_scope(app)
        return {
            (found.rule_name, place.construct_path)
            for found in report.violations
            for place in found.violating_resources
        }

    ours = findings(Bucket, tmp_path / "ours")
    assert ours == findings(aws_s3.CfnBucket, tmp_path / "theirs")
    assert {("AwsSolutions-S1", "Stack/Open"), ("AwsSolutions-S2", "Stack/Open")} <= ours
    assert {rule for rule, path in ours if path == "Stack/Guarded"} == {"AwsSolutions-S10"}


def test_the_cdks_constructs_take_ours(Bucket, stack):
    role = aws_iam.Role(stack, "Role", assumed_by=aws_iam.AccountRootPrincipal())
    aws_s3.Bucket.from_cfn_bucket(Bucket(stack, "Bucket")).grant_read(role)
    assert '{"Fn::GetAtt": ["Bucket", "Arn"]}' in json.dumps(template(stack))


def test_a_construct_is_taken_where_the_cdk_takes_one(project, stack):
    if not hasattr(aws_iam.CfnRole, "role_ref"):
        pytest.skip("this CDK takes no constructs")
    function, role = project.aws_lambda.CfnFunction, aws_iam.CfnRole(stack, "Role", assume_role_policy_document={})
    with pytest.raises(TypeError, match="handler: a construct is not taken here"):
        function(stack, "Wrong", handler=role)
    assert written(function(stack, "Function", role=role)) == {"Role": {"Fn::GetAtt": ["Role", "Arn"]}}


def test_the_schema_wins_where_the_cdk_demands_more_or_has_another_type(project, Bucket, stack):
    function = project.aws_lambda.CfnFunction(stack, "Function", handler="a")
    bucket = Bucket(stack, "Bucket", object_lock_enabled=["a"], bucket_name="kept")
    assert aws_s3.CfnBucket.bucket_name.fget(bucket) == "kept"
    group = project.aws_autoscaling.CfnAutoScalingGroup(stack, "Group")
    assert (written(function), written(group)) == ({"Handler": "a"}, {})
    assert written(bucket) == {"ObjectLockEnabled": ["a"], "BucketName": "kept"}


def test_the_cdk_spells_its_struct_where_the_schema_has_free_json(Bucket, stack):
    struct = Bucket(
        stack, "Struct", website_configuration=aws_s3.CfnBucket.WebsiteConfigurationProperty(index_document="a")
    )
    camel = Bucket(stack, "Camel", website_configuration={"indexDocument": "a"})
    free = Bucket(stack, "Free", website_configuration={"indexDocument": "a", "other": 1})
    assert written(struct) == written(camel) == {"WebsiteConfiguration": {"IndexDocument": "a"}}
    assert written(free) == {"WebsiteConfiguration": {"indexDocument": "a", "other": 1}}


def test_free_json_gets_the_keys_that_the_cdks_class_gives_it(project, stack):
    def rule(maker, pattern):
        return maker(stack, f"Rule{len(stack.node.children)}", event_pattern=pattern)

    patterns = [aws_events.EventPattern(source=["a"], detail_type=["b"]), {"source": ["a"], "detailType": ["b"]}]
    rules = [rule(module.CfnRule, pattern) for module in (aws_events, project.aws_events) for pattern in patterns]
    tagged = rule(project.aws_events.CfnRule, {"tag": cdk.CfnTag(key="a", value="b")})
    private = project.acme_test.CfnThing(stack, "Private", policy=aws_events.EventPattern(source=["a"]))
    assert [written(made)["EventPattern"] for made in rules] == [{"source": ["a"], "detail-type": ["b"]}] * 4
    assert written(tagged) == {"EventPattern": {"tag": {"Key": "a", "Value": "b"}}}
    assert written(private) == {"Policy": {"source": ["a"]}}


def test_types_and_services_that_the_cdk_lacks(project, stack):
    made = [
        project.aws_s3.CfnUnheard(stack, "Type", name="a"),
        project.aws_unheard.CfnThing(stack, "Service", name="a"),
    ]
    assert [written(resource) for resource in made] == [{"Name": "a"}] * 2


def test_a_construct_is_an_instance_of_both_of_the_cdks_classes(project, stack):
    handle = project.aws_cloudformation.CfnWaitConditionHandle(stack, "Handle")
    application = project.aws_kinesisanalyticsv2.CfnApplication(stack, "Application")
    assert isinstance(handle, cdk.CfnWaitConditionHandle)
    assert isinstance(application, aws_kinesisanalyticsv2.CfnApplication)
    assert isinstance(application, aws_kinesisanalytics.CfnApplicationV2)


def test_a_type_whose_second_class_is_deprecated_gives_no_warning(project, tmp_path):
    program = """
import aws_cdk as cdk
from cfn_resources.aws_kinesisanalyticsv2 import CfnApplication

app = cdk.App(outdir="cdk.out")
CfnApplication(cdk.Stack(app, "Stack"), "Application", runtime_environment="FLINK-1_18")
app.synth()
"""
    run([sys.executable, "-c", program], tmp_path, PYTHONPATH=str(project.path), JSII_DEPRECATED="fail")
    assert "FLINK-1_18" in (tmp_path / "cdk.out/Stack.template.json").read_text()
