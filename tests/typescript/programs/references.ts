// Compiles with an aws-cdk-lib whose props take constructs, and each marked line does not. It is never run.
import { IRole } from "aws-cdk-lib/aws-iam";
import { CfnBucketPolicy } from "aws-cdk-lib/aws-s3";
import { Stack } from "aws-cdk-lib/core";
import { CfnInstanceProfile } from "cfn-resources/aws-iam";
import { CfnFunction } from "cfn-resources/aws-lambda";
import { CfnBucket } from "cfn-resources/aws-s3";

declare const stack: Stack;
declare const role: IRole;
const bucket = new CfnBucket(stack, "A");

export const arn: string = new CfnFunction(stack, "A", { role }).role;
export const imported: string = CfnBucket.arnForBucket(CfnBucket.fromBucketName(stack, "A", "a"));
new CfnInstanceProfile(stack, "A", { roles: [role, "name"] });
new CfnBucketPolicy(stack, "A", { bucket, policyDocument: {} });

// @ts-expect-error: a bucket is no role
new CfnFunction(stack, "A", { role: bucket });
// @ts-expect-error: this prop takes no construct
new CfnFunction(stack, "A", { handler: role });
// @ts-expect-error: a list is wanted
new CfnInstanceProfile(stack, "A", { roles: role });
