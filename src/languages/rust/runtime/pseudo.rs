//! The pseudo parameters, which every stack has.

use super::{Expr, List, Untyped};

pub(super) const NAMES: [&str; 8] = [
    "AWS::AccountId",
    "AWS::NotificationARNs",
    "AWS::NoValue",
    "AWS::Partition",
    "AWS::Region",
    "AWS::StackId",
    "AWS::StackName",
    "AWS::URLSuffix",
];

/// `AWS::AccountId`.
pub fn account_id() -> Expr<String> {
    Expr::call("Ref", "AWS::AccountId")
}

/// `AWS::NotificationARNs`.
pub fn notification_arns() -> Expr<List<String>> {
    Expr::call("Ref", "AWS::NotificationARNs")
}

/// `AWS::NoValue`, which leaves out the property or item that it is given for.
pub fn no_value() -> Expr<Untyped> {
    Expr::NO_VALUE
}

/// `AWS::Partition`.
pub fn partition() -> Expr<String> {
    Expr::call("Ref", "AWS::Partition")
}

/// `AWS::Region`.
pub fn region() -> Expr<String> {
    Expr::call("Ref", "AWS::Region")
}

/// `AWS::StackId`.
pub fn stack_id() -> Expr<String> {
    Expr::call("Ref", "AWS::StackId")
}

/// `AWS::StackName`.
pub fn stack_name() -> Expr<String> {
    Expr::call("Ref", "AWS::StackName")
}

/// `AWS::URLSuffix`.
pub fn url_suffix() -> Expr<String> {
    Expr::call("Ref", "AWS::URLSuffix")
}
