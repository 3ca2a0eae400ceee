//! Prints a stack in which a function copies each message of a queue into a bucket.

use cfn_resources::aws::iam::role::{self, CfnRole};
use cfn_resources::aws::lambda::function::{Code, Environment};
use cfn_resources::aws::lambda::{CfnEventSourceMapping, CfnFunction};
use cfn_resources::aws::s3::bucket::{CfnBucket, Status, VersioningConfiguration};
use cfn_resources::aws::sqs::CfnQueue;
use cfn_resources::prelude::*;

const HANDLER: &str = "import os, boto3
def handle(event, context):
    for record in event['Records']:
        boto3.client('s3').put_object(Bucket=os.environ['BUCKET'], Key=record['messageId'], Body=record['body'])
";

fn main() -> Result<(), cfn_resources::Error> {
    let mut stack = Template::new();
    stack.description("Archives the messages of a queue.");
    let delay = stack.parameter("Delay", Parameter::integer().default(5).min_value(0).max_value(900))?;
    let stage = stack.parameter("Stage", Parameter::string().allowed_values(["test", "live"]))?;
    let is_live = stack.condition("IsLive", fns::equals(&stage, "live"))?;

    let queue = stack.add("Jobs", CfnQueue::builder().delay_seconds(&delay).build())?;
    let bucket = CfnBucket::builder()
        .versioning_configuration(VersioningConfiguration::builder().status(Status::Enabled).build())
        .tags([("stage", &stage)])
        .build();
    let bucket = stack.add("Archive", bucket.retain())?;

    let trust =
        json!({ "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": { "Service": "lambda.amazonaws.com" } });
    let receive = ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"];
    let permissions = json!([
        { "Effect": "Allow", "Action": receive, "Resource": queue.attr_arn() },
        { "Effect": "Allow", "Action": "s3:PutObject", "Resource": fns::join("/", list![bucket.attr_arn(), "*"]) },
    ]);
    let policy = role::Policy::builder()
        .policy_name("archive")
        .policy_document(json!({ "Version": "2012-10-17", "Statement": permissions }))
        .build();
    let role = CfnRole::builder()
        .assume_role_policy_document(json!({ "Version": "2012-10-17", "Statement": [trust] }))
        .policies([policy])
        .build();
    let role = stack.add("Role", role)?;

    let function = CfnFunction::builder()
        .role(role.attr_arn())
        .runtime("python3.13")
        .handler("index.handle")
        .code(Code::builder().zip_file(HANDLER).build())
        .memory_size(fns::if_else(&is_live, 512, pseudo::no_value()))
        .environment(Environment::builder().variables([("BUCKET", &bucket)]).build())
        .build();
    let function = stack.add("Archiver", function)?;
    let trigger = CfnEventSourceMapping::builder().function_name(&function).event_source_arn(queue.attr_arn()).build();
    stack.add("Trigger", trigger)?;

    stack.output("JobsArn", queue.attr_arn())?;
    println!("{}", stack.to_json_pretty());
    Ok(())
}
