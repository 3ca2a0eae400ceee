import { CfnTopicPolicy } from "aws-cdk-lib/aws-sns";
import { App, Aws, CfnCondition, CfnParameter, Fn, Stack, Tags } from "aws-cdk-lib/core";
import { unlisted } from "cfn-resources";
import { CfnDatabase, CfnStorefront } from "cfn-resources/acme-shop";
import { CfnTopic } from "cfn-resources/aws-sns";

export function addStacks(app: App): void {
  const data = new Stack(app, "Data");

  // The topic is a generated class and its policy is the CDK's. cdk-nag sees both, and wants the policy to demand TLS.
  const alerts = new CfnTopic(data, "Alerts", { displayName: "Shop alerts" });
  const denyPlainText = {
    Effect: "Deny",
    Principal: "*",
    Action: "sns:Publish",
    Resource: alerts.ref,
    Condition: { Bool: { "aws:SecureTransport": "false" } },
  };
  new CfnTopicPolicy(data, "AlertsPolicy", { topics: [alerts.ref], policyDocument: { Statement: [denyPlainText] } });

  const size = new CfnParameter(data, "Size", { allowedValues: ["small", "large"] });
  const isLarge = new CfnCondition(data, "IsLarge", { expression: Fn.conditionEquals(size, "large") });
  const daily: CfnDatabase.BackupsProperty = { schedule: "daily", retentionDays: 14 };
  const database = new CfnDatabase(data, "Database", {
    name: "shop",
    size: unlisted(size.valueAsString),
    backups: Fn.conditionIf(isLarge.logicalId, daily, Aws.NO_VALUE),
    alertTopicArn: alerts.ref,
  });

  // The CDK exports the host from one stack and imports it in the other.
  new CfnStorefront(new Stack(app, "Web"), "Storefront", {
    image: "shop:1.4",
    environment: { DATABASE_HOST: database.attrEndpointHost },
  });

  Tags.of(app).add("team", "shop");
}
