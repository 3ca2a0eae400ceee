"""Two stacks that mix generated constructs with the CDK's own."""

from aws_cdk import App, Aws, CfnCondition, CfnParameter, Fn, Stack, Tags
from aws_cdk.aws_sns import CfnTopicPolicy
from cfn_resources import unlisted
from cfn_resources.acme_shop import CfnDatabase, CfnStorefront
from cfn_resources.aws_sns import CfnTopic


def add_stacks(app: App) -> None:
    data = Stack(app, "Data")

    # The topic is a generated class and its policy is the CDK's. cdk-nag sees both, and wants the policy to demand TLS.
    alerts = CfnTopic(data, "Alerts", display_name="Shop alerts")
    deny_plain_text = {
        "Effect": "Deny",
        "Principal": "*",
        "Action": "sns:Publish",
        "Resource": alerts.ref,
        "Condition": {"Bool": {"aws:SecureTransport": "false"}},
    }
    CfnTopicPolicy(data, "AlertsPolicy", topics=[alerts.ref], policy_document={"Statement": [deny_plain_text]})

    size = CfnParameter(data, "Size", allowed_values=["small", "large"])
    is_large = CfnCondition(data, "IsLarge", expression=Fn.condition_equals(size, "large"))
    daily = CfnDatabase.BackupsProperty(schedule="daily", retention_days=14)
    database = CfnDatabase(
        data,
        "Database",
        name="shop",
        size=unlisted(size.value_as_string),
        backups=Fn.condition_if(is_large.logical_id, daily, Aws.NO_VALUE),
        alert_topic_arn=alerts.ref,
    )

    # The CDK exports the host from one stack and imports it in the other.
    web = Stack(app, "Web")
    CfnStorefront(web, "Storefront", image="shop:1.4", environment={"DATABASE_HOST": database.attr_endpoint_host})

    Tags.of(app).add("team", "shop")
