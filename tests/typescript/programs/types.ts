// Compiles, and each marked line does not. It is never run.
import { CfnParameter, CfnTag, Fn, IResolvable, Stack, Token } from "aws-cdk-lib/core";
import { join, unlisted } from "cfn-resources";
import { CfnCustomResource } from "cfn-resources/aws-cloudformation";
import { CfnService, CfnServiceProps } from "cfn-resources/example-container";
import { CfnRule } from "cfn-resources/example-events";
import { CfnResource, CfnThing as CfnNames, CfnThingProps } from "cfn-resources/odd-names";
import { CfnThing } from "cfn-resources/odd-shapes";

declare const stack: Stack;
declare const parameter: CfnParameter;
declare const tags: CfnTag[];
const token = Fn.conditionIf("Is", 1, 2);

interface Statement {
  readonly Effect: string;
}
declare const statement: Statement;

export interface WebProps extends CfnServiceProps {
  readonly domain: string;
}

export const names = new CfnNames(stack, "A", { node: "a", stack: 1, ref: "b", "3DView": true, inner: {} });
export const service = new CfnService(stack, "A", { image: token, ports: [token, { containerPort: token }], tags });
export const rule = new CfnRule(stack, "A", { schedule: "a", state: names.attrStatus, targets: [{ discard: {} }] });
export const others = [new CfnResource(stack, "A"), new CfnThingProps(stack, "A"), rule.targets, rule.state];
export const read: [string, number | undefined, string[], IResolvable] = [
  service.image,
  service.replicas,
  names.attrZones,
  names.attrDock,
];

service.image = token;
service.image = join(":", [names.attrDockGate, 80, token]);
service.logging = { driver: unlisted(parameter.valueAsString), options: { "any-key": token } };
service.logging = { driver: Token.asAny("newer") };
rule.state = new CfnRule(stack, "A", { pattern: token, schedule: token, targets: token }).state;
rule.targets = [{ queue: token, discard: token }];
new CfnCustomResource(stack, "A", { serviceToken: "a", Anything: [1] }, "Custom::Own");
new CfnThing(stack, "A", {
  anything: statement,
  policy: statement,
  open: statement,
  counts: { totalName: "a", other: 1 },
  tree: { branches: [{ branches: [] }] },
  nest: [[[]]],
  days: 7,
  opens: new Date(),
  visits: [{ at: new Date() }, { at: "2030-01-01T00:00:00Z" }],
  code: { inline: "a", bucket: "b", token: "c" },
});

// @ts-expect-error: a required prop is missing
new CfnService(stack, "A");
// @ts-expect-error: no such prop
new CfnService(stack, "A", { image: "a", replica: 1 });
// @ts-expect-error: no such value
service.logging = { driver: "journal" };
// @ts-expect-error: any string is no enum
service.logging = { driver: parameter.valueAsString };
// @ts-expect-error: a map's values have a type
service.environment = { PORT: 80 };
// @ts-expect-error: an attribute is read-only
service.attrArn = "a";
// @ts-expect-error: exclusive props
new CfnRule(stack, "A", { pattern: "a", schedule: "b", targets: [] });
// @ts-expect-error: one of them is needed
new CfnRule(stack, "A", { targets: [] });
// @ts-expect-error: two alternatives at once
rule.targets = [{ discard: {}, queue: { queueArn: "a" } }];
// @ts-expect-error: an empty record stays empty
rule.targets = [{ discard: { now: true } }];
// @ts-expect-error: no alternative is a number
rule.sources = 1;
// @ts-expect-error: no such number
new CfnThing(stack, "A", { days: 2 });
// @ts-expect-error: only a timestamp takes a date
new CfnThing(stack, "A", { word: new Date() });
// @ts-expect-error: text is no object
new CfnThing(stack, "A", { policy: "a" });
// @ts-expect-error: a recursive type is checked at any depth
new CfnThing(stack, "A", { tree: { branches: [{ branches: [{ leafName: 1 }] }] } });
// @ts-expect-error: two whole groups
new CfnThing(stack, "A", { code: { inline: "a", bucket: "b", path: "c" } });
// @ts-expect-error: one excludes the other
new CfnThing(stack, "A", { code: { inline: "a", token: "b", user: "c" } });
// @ts-expect-error: it is no custom type
new CfnCustomResource(stack, "A", { serviceToken: "a" }, "Other::Own");
