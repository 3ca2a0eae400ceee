// The types by which a generated class extends its counterpart, the class of aws-cdk-lib for the same resource type.
//
// The compiler works them out from the installed version, which may lack the module, the class or any member.

import { CfnResource, TagManager } from "aws-cdk-lib/core";
import { IConstruct } from "constructs";

/** The class of this name in a module of aws-cdk-lib, or else `CfnResource`. A module that is missing is `any`. */
export type Counterpart<Module, Name> = string extends keyof Module
  ? typeof CfnResource
  : Name extends keyof Module
    ? Module[Name]
    : typeof CfnResource;

export type Instance<Class> = Class extends { prototype: infer Prototype } ? Prototype : never;

/** What a generated class extends: a class with these members, and with the statics that it inherits. */
export type Base<Class, Members, OwnStatic = never> = Omit<typeof CfnResource, "prototype"> &
  Pick<Class, Exclude<Extract<keyof Class, `from${string}` | `arnFor${string}`>, OwnStatic>> &
  (new (...parameters: never[]) => Members);

/** What the counterpart's static method of this name takes. */
export type Argument<Class, Name> = Name extends keyof Class
  ? Class[Name] extends (argument: infer Taken) => unknown
    ? Taken
    : never
  : never;

type IsAny<Type> = 0 extends 1 & Type ? true : false;

/** The type of the counterpart's member, or `Otherwise` if it has none of this name. */
type Member<Class, Name, Otherwise> = Name extends keyof Instance<Class> ? Instance<Class>[Name] : Otherwise;

type IsTagManager<Type> = IsAny<Type> extends true ? false : [Type] extends [TagManager] ? true : false;

/** What an attribute or a reference gives. It fits wherever our type or the counterpart's is wanted. */
export type Attribute<Class, Name, Own> = Own & Member<Class, Name, unknown>;

/** The type of a prop's getter: both our type and the counterpart's, or only the latter if they conflict. */
export type Read<Class, Name, Own, Theirs = Member<Class, Name, unknown>> =
  IsTagManager<Theirs> extends true ? Theirs : [NonNullable<Own & Theirs>] extends [never] ? Theirs : Own & Theirs;

/** What a prop can be set to: a value of our type or of the counterpart's. */
export type Written<Class, Name, Own> =
  IsTagManager<Member<Class, Name, unknown>> extends true
    ? { readonly "this is the tag manager; set tagsRaw": never }
    : Own | Member<Class, Name, never>;

type Props<Class> = Class extends new (scope: never, id: never, props: infer Given) => unknown
  ? NonNullable<Given>
  : never;

type ConstructsIn<Type> =
  IsAny<Type> extends true ? never : Extract<Type extends (infer Item)[] ? Item : Type, IConstruct>;

/** The constructs that the counterpart takes for a prop or for its items, such as an `IRoleRef`. */
export type Referable<Class, Name> = Name extends keyof Props<Class> ? ConstructsIn<Props<Class>[Name]> : never;
