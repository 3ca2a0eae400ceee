//! `CreationPolicy` and `UpdatePolicy`. Their builders give the JSON that [`IntoResource`](super::IntoResource) takes.
//!
//! ```
//! use cfn_resources::prelude::*;
//!
//! let policy = CreationPolicy::builder().signal_count(2).signal_timeout("PT15M").build();
//! assert_eq!(policy, json!({ "ResourceSignal": { "Count": 2, "Timeout": "PT15M" } }));
//! ```

use super::convert::to_json;
use super::{IntoValue, Json, List, Map, Object};

macro_rules! policy {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $setter:ident: $ty:ty => $($key:literal).+,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone)]
        #[must_use = "it has no effect until it is built and given to a resource"]
        pub struct $name(Json);

        impl $name {
            /// Starts an empty policy.
            pub fn builder() -> Self {
                Self(Object::new().into())
            }

            $(
                $(#[$about])*
                #[doc = concat!("\n\nSets", $(" `", $key, "`",)+ ".")]
                pub fn $setter(mut self, value: impl IntoValue<$ty>) -> Self {
                    self.0$([$key])+ = to_json(value);
                    self
                }
            )*

            /// Returns the policy as JSON.
            pub fn build(self) -> Json {
                self.0
            }
        }

        impl From<$name> for Json {
            fn from(policy: $name) -> Self {
                policy.0
            }
        }
    };
}

policy! {
    /// What to wait for before a resource counts as created.
    CreationPolicy {
        /// How many success signals to wait for.
        signal_count: i64 => "ResourceSignal"."Count",
        /// How long to wait for the signals, as an ISO 8601 duration such as `PT15M`.
        signal_timeout: String => "ResourceSignal"."Timeout",
        /// The share of a group's instances that must signal success.
        min_successful_instances_percent: i64 => "AutoScalingCreationPolicy"."MinSuccessfulInstancesPercent",
        /// Whether to start a fleet once it is created.
        start_fleet: bool => "StartFleet",
    }
}

policy! {
    /// How a resource is updated.
    UpdatePolicy {
        /// The most instances that a rolling update replaces at once.
        max_batch_size: i64 => "AutoScalingRollingUpdate"."MaxBatchSize",
        /// The share of a batch that must be in service before a rolling update goes on.
        min_active_instances_percent: i64 => "AutoScalingRollingUpdate"."MinActiveInstancesPercent",
        /// How many instances stay in service during a rolling update.
        min_instances_in_service: i64 => "AutoScalingRollingUpdate"."MinInstancesInService",
        /// The share of instances that must signal success in a rolling update.
        min_successful_instances_percent: i64 => "AutoScalingRollingUpdate"."MinSuccessfulInstancesPercent",
        /// The wait after each batch, as an ISO 8601 duration such as `PT5M`.
        pause_time: String => "AutoScalingRollingUpdate"."PauseTime",
        /// The scaling processes that are suspended during a rolling update.
        suspend_processes: List<String> => "AutoScalingRollingUpdate"."SuspendProcesses",
        /// Whether a rolling update waits for a signal from each new instance.
        wait_on_resource_signals: bool => "AutoScalingRollingUpdate"."WaitOnResourceSignals",
        /// Whether a group is replaced as a whole.
        will_replace: bool => "AutoScalingReplacingUpdate"."WillReplace",
        /// How an instance refresh updates a group: `Rolling` or `ReplaceRootVolume`.
        instance_refresh_strategy: String => "AutoScalingInstanceRefresh"."Strategy",
        /// The settings of an instance refresh.
        instance_refresh_preferences: Map<Json> => "AutoScalingInstanceRefresh"."Preferences",
        /// Whether an update keeps the sizes that scheduled actions set.
        ignore_unmodified_group_size_properties: bool
            => "AutoScalingScheduledAction"."IgnoreUnmodifiedGroupSizeProperties",
        /// The CodeDeploy application that shifts an alias to a new version.
        application_name: String => "CodeDeployLambdaAliasUpdate"."ApplicationName",
        /// The CodeDeploy deployment group that shifts the alias.
        deployment_group_name: String => "CodeDeployLambdaAliasUpdate"."DeploymentGroupName",
        /// The function that runs before traffic shifts.
        before_allow_traffic_hook: String => "CodeDeployLambdaAliasUpdate"."BeforeAllowTrafficHook",
        /// The function that runs after traffic has shifted.
        after_allow_traffic_hook: String => "CodeDeployLambdaAliasUpdate"."AfterAllowTrafficHook",
        /// Whether a new engine version upgrades a domain in place.
        enable_version_upgrade: bool => "EnableVersionUpgrade",
        /// Whether shards change without replacing their group.
        use_online_resharding: bool => "UseOnlineResharding",
        /// Whether to stop a fleet before an update.
        stop_before_update: bool => "StopBeforeUpdate",
        /// Whether to start a fleet after an update.
        start_after_update: bool => "StartAfterUpdate",
    }
}
