import { App, Validations } from "aws-cdk-lib/core";
import { AwsSolutionsChecks } from "cdk-nag";
import { addStacks } from "./shop";

const app = new App({ outdir: process.env.CDK_OUTDIR ?? "cdk.out" });
addStacks(app);
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
app.synth();
