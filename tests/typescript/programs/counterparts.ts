// Compiles with any aws-cdk-lib that the package allows, and each marked line does not. It is never run.
import * as s3 from "aws-cdk-lib/aws-s3";
import { CfnResource, CfnTag, Fn, Stack, TagManager } from "aws-cdk-lib/core";
import { CfnApplication } from "cfn-resources/aws-appconfig";
import { CfnThing } from "cfn-resources/aws-newerservice";
import { CfnBucket, CfnNewerType } from "cfn-resources/aws-s3";

declare const stack: Stack;
declare const text: string;

export const bucket = new CfnBucket(stack, "A", {
  lifecycleConfiguration: { rules: [{ expirationDate: new Date(), newer: "a" }] },
  newerProperty: 1,
});
export const wrapped = s3.Bucket.fromCfnBucket(bucket);
export const manager: TagManager = bucket.tags;
export const tags: Array<CfnTag[] | undefined> = [bucket.tagsRaw, new CfnApplication(stack, "A").tags];
export const read: [number | undefined, string, string] = [bucket.newerProperty, bucket.attrArn, bucket.attrDomainName];
export const copy = new CfnBucket(stack, "A", { accessControl: bucket.accessControl });
export const newer: CfnResource[] = [new CfnNewerType(stack, "A", { name: "a" }), new CfnThing(stack, "A")];
export const isResource = CfnBucket.isCfnResource(bucket);

bucket.accessControl = text;
bucket.bucketName = Fn.conditionIf("Is", "a", "b");
bucket.lifecycleConfiguration = { rules: [{ newer: "b" }] };
bucket.versioningConfiguration = { status: "Enabled" };
new CfnThing(stack, "A").tags = [{ key: "a" }];

export class NamedBucket extends CfnBucket {
  constructor() {
    super(stack, "A", { bucketName: "a" });
  }

  protected override get cfnProperties() {
    return { ...super.cfnProperties };
  }
}

// @ts-expect-error: an enum stays strict in the props
new CfnBucket(stack, "A", { accessControl: text });
// @ts-expect-error: the props are those of the schema
new CfnBucket(stack, "A", { versioningConfiguration: { status: "Enabled" } });
// @ts-expect-error: the tag manager cannot be set
bucket.tags = [];
// @ts-expect-error: a class of a missing module is still typed
export const missingModule: number = new CfnThing(stack, "A").name;
// @ts-expect-error: it has no other members
export const missingMember = new CfnThing(stack, "A").other;
// @ts-expect-error: its props take no construct
new CfnThing(stack, "A", { name: bucket });
// @ts-expect-error: a class that its module lacks is still typed
new CfnNewerType(stack, "A").name = 1;
