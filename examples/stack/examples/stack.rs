//! Prints a stack with a VPC, a load balancer and two Fargate services behind it.

use cfn_resources::aws::ec2::security_group::Ingress;
use cfn_resources::aws::ec2::{
    CfnInternetGateway, CfnRoute, CfnRouteTable, CfnSecurityGroup, CfnSubnet, CfnSubnetRouteTableAssociation, CfnVPC,
    CfnVPCGatewayAttachment,
};
use cfn_resources::aws::ecs::service::{self, AssignPublicIp, AwsVpcConfiguration, LaunchType, NetworkConfiguration};
use cfn_resources::aws::ecs::task_definition::{ContainerDefinition, LogConfiguration, PortMapping};
use cfn_resources::aws::ecs::{CfnCluster, CfnService, CfnTaskDefinition};
use cfn_resources::aws::elasticloadbalancingv2::listener::{self, FixedResponseConfig};
use cfn_resources::aws::elasticloadbalancingv2::listener_rule::{self, RuleCondition};
use cfn_resources::aws::elasticloadbalancingv2::{CfnListener, CfnListenerRule, CfnLoadBalancer, CfnTargetGroup};
use cfn_resources::aws::iam::CfnRole;
use cfn_resources::aws::logs::CfnLogGroup;
use cfn_resources::prelude::*;

fn main() -> Result<(), Error> {
    let mut stack = Template::new();
    stack.description("A web site and its API on Fargate.");
    let stage = stack.parameter("Stage", Parameter::string().allowed_values(["test", "live"]).default("test"))?;
    let is_live = stack.condition("IsLive", fns::equals(&stage, "live"))?;
    stack.tag_all("stage", &stage);

    let network = network(&mut stack)?;
    let platform = platform(&mut stack, network, is_live)?;
    let api = App { name: "Api", image: "example/api:1", port: 8080, path: "/api/*", health_path: Some("/api/ping") };
    let site = App { name: "Site", image: "example/site:1", port: 80, path: "/*", health_path: None };
    for (priority, app) in (1..).zip([api, site]) {
        deploy(&mut stack, &platform, &app, priority)?;
    }
    stack.output("Url", sub!("http://{}/", platform.balancer.attr_dns_name()))?;

    stack.check()?;
    print!("{}", stack.to_yaml());
    Ok(())
}

struct Network {
    vpc: Handle<CfnVPC>,
    subnets: Vec<Handle<CfnSubnet>>,
    route: Handle<CfnRoute>,
}

/// A VPC with a public subnet in each of two zones.
fn network(stack: &mut Template) -> Result<Network, Error> {
    let vpc = stack.add("Vpc", CfnVPC::builder().cidr_block("10.0.0.0/16").enable_dns_hostnames(true).build())?;
    let gateway = stack.add("Gateway", CfnInternetGateway::default())?;
    let attachment = CfnVPCGatewayAttachment::builder().vpc_id(&vpc).internet_gateway_id(&gateway).build();
    let attachment = stack.add("Attachment", attachment)?;
    let table = stack.add("Routes", CfnRouteTable::builder().vpc_id(&vpc).build())?;
    let route = CfnRoute::builder().route_table_id(&table).destination_cidr_block("0.0.0.0/0").gateway_id(&gateway);
    let route = stack.add("ToInternet", route.build().depends_on(&attachment))?;

    let mut subnets = Vec::new();
    for zone in 0..2 {
        let subnet = CfnSubnet::builder()
            .vpc_id(&vpc)
            .cidr_block(format!("10.0.{zone}.0/24"))
            .availability_zone(fns::select(zone, fns::get_azs("")))
            .build();
        let subnet = stack.add(format!("Subnet{zone}"), subnet)?;
        let routes = CfnSubnetRouteTableAssociation::builder().subnet_id(&subnet).route_table_id(&table).build();
        stack.add(format!("Subnet{zone}Routes"), routes)?;
        subnets.push(subnet);
    }
    Ok(Network { vpc, subnets, route })
}

/// What all services share.
struct Platform {
    network: Network,
    is_live: Condition,
    cluster: Handle<CfnCluster>,
    role: Handle<CfnRole>,
    balancer: Handle<CfnLoadBalancer>,
    balancer_access: Handle<CfnSecurityGroup>,
    listener: Handle<CfnListener>,
}

fn platform(stack: &mut Template, network: Network, is_live: Condition) -> Result<Platform, Error> {
    let from_anywhere = Ingress::builder().ip_protocol("tcp").from_port(80).to_port(80).cidr_ip("0.0.0.0/0").build();
    let access = CfnSecurityGroup::builder()
        .group_description("HTTP from anywhere")
        .vpc_id(&network.vpc)
        .security_group_ingress([from_anywhere])
        .build();
    let balancer_access = stack.add("BalancerAccess", access)?;
    let balancer = CfnLoadBalancer::builder().subnets(&network.subnets).security_groups([&balancer_access]).build();
    let balancer = stack.add("Balancer", balancer.depends_on(&network.route))?;
    let not_found = listener::Action::builder()
        .type_("fixed-response")
        .fixed_response_config(FixedResponseConfig::builder().status_code("404").build())
        .build();
    let listener =
        CfnListener::builder().load_balancer_arn(&balancer).port(80).protocol("HTTP").default_actions([not_found]);
    let listener = stack.add("Listener", listener.build())?;

    let trust =
        json!({ "Effect": "Allow", "Action": "sts:AssumeRole", "Principal": { "Service": "ecs-tasks.amazonaws.com" } });
    let policy = sub!("arn:{}:iam::aws:policy/service-role/AmazonECSTaskExecutionRolePolicy", pseudo::partition());
    let role = CfnRole::builder()
        .assume_role_policy_document(json!({ "Version": "2012-10-17", "Statement": [trust] }))
        .managed_policy_arns([policy])
        .build();
    let role = stack.add("ExecutionRole", role)?;
    let cluster = stack.add("Cluster", CfnCluster::default())?;
    Ok(Platform { network, is_live, cluster, role, balancer, balancer_access, listener })
}

#[derive(Clone, Copy)]
struct App {
    name: &'static str,
    image: &'static str,
    port: i64,
    /// The requests that go to it.
    path: &'static str,
    health_path: Option<&'static str>,
}

/// Runs one container on Fargate, behind the load balancer.
fn deploy(stack: &mut Template, platform: &Platform, app: &App, priority: i64) -> Result<Handle<CfnService>, Error> {
    let (App { name, port, .. }, network) = (*app, &platform.network);

    let logs = stack.add(format!("{name}Logs"), CfnLogGroup::builder().retention_in_days(30).build().retain())?;
    let options =
        map! { "awslogs-group" => &logs, "awslogs-region" => pseudo::region(), "awslogs-stream-prefix" => name };
    let container = ContainerDefinition::builder()
        .name(name)
        .image(app.image)
        .port_mappings([PortMapping::builder().container_port(port).build()])
        .log_configuration(LogConfiguration::builder().log_driver("awslogs").options(options).build())
        .build();
    let task = CfnTaskDefinition::builder()
        .requires_compatibilities(["FARGATE"])
        .network_mode("awsvpc")
        .cpu("256")
        .memory("512")
        .execution_role_arn(platform.role.attr_arn())
        .container_definitions([container])
        .build();
    let task = stack.add(format!("{name}Task"), task)?;

    let targets = CfnTargetGroup::builder()
        .vpc_id(&network.vpc)
        .target_type("ip")
        .protocol("HTTP")
        .port(port)
        .health_check_path(app.health_path)
        .build();
    let targets = stack.add(format!("{name}Targets"), targets)?;
    let rule = CfnListenerRule::builder()
        .listener_arn(&platform.listener)
        .priority(priority)
        .conditions([RuleCondition::builder().field("path-pattern").values([app.path]).build()])
        .actions([listener_rule::Action::builder().type_("forward").target_group_arn(&targets).build()])
        .build();
    let rule = stack.add(format!("{name}Rule"), rule)?;

    let from_balancer = Ingress::builder().ip_protocol("tcp").from_port(port).to_port(port);
    let access = CfnSecurityGroup::builder()
        .group_description(format!("{name}, from the load balancer"))
        .vpc_id(&network.vpc)
        .security_group_ingress([from_balancer.source_security_group_id(&platform.balancer_access).build()])
        .build();
    let access = stack.add(format!("{name}Access"), access)?;
    let placement = AwsVpcConfiguration::builder()
        .subnets(&network.subnets)
        .security_groups([&access])
        .assign_public_ip(AssignPublicIp::Enabled)
        .build();
    let route = service::LoadBalancer::builder().container_name(name).container_port(port).target_group_arn(&targets);
    let service = CfnService::builder()
        .cluster(&platform.cluster)
        .task_definition(&task)
        .launch_type(LaunchType::Fargate)
        .desired_count(fns::if_else(&platform.is_live, 2, 1))
        .network_configuration(NetworkConfiguration::builder().awsvpc_configuration(placement).build())
        .load_balancers([route.build()])
        .build();
    stack.add(name, service.depends_on(&rule))
}
