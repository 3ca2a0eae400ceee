//! `Template::check`.

use cfn_resources::example::container::CfnService;
use cfn_resources::odd::kinds::host::Card;
use cfn_resources::odd::kinds::{CfnHost, CfnNet};
use cfn_resources::prelude::*;

use crate::service;

fn using(value: impl IntoValue<String>) -> CfnService {
    CfnService::builder().image(value).build()
}

/// Each problem without its Rust line.
fn problems(stack: &Template) -> Vec<String> {
    let Err(error) = stack.check() else { return Vec::new() };
    let line = |problem: &Error| problem.location().map(|location| format!("{location}: ")).unwrap_or_default();
    error
        .problems()
        .iter()
        .map(|problem| format!("{:?} {}", problem.kind(), problem.to_string().replace(&line(problem), "")))
        .collect()
}

fn problems_of(yaml: &str) -> Vec<String> {
    problems(&Template::from_yaml(yaml).unwrap())
}

#[test]
fn every_problem_has_the_line_that_added_its_entry() -> Result<(), Error> {
    let mut stack = Template::new();
    let line = line!();
    stack.add("Web", using(fns::reference("web")).depends_on("Gone"))?;
    stack.output("Arn", fns::get_att("Web", "Urn"))?;
    let error = stack.check().unwrap_err();
    let places: Vec<_> = error
        .problems()
        .iter()
        .filter_map(Error::location)
        .map(|location| (location.file(), location.line()))
        .collect();
    assert_eq!(places, [(file!(), line + 1), (file!(), line + 1), (file!(), line + 2)]);
    let first = format!("the template has 3 problems\n  {}:{}:11: /Resources/Web/DependsOn: ", file!(), line + 1);
    assert!(error.to_string().starts_with(&first), "{error}");
    assert_eq!(
        problems(&stack),
        [
            r#"UnknownName /Resources/Web/DependsOn: "Gone" is not a resource"#,
            r#"UnknownName /Resources/Web/Properties/Image: "web" is not a parameter or a resource; did you mean "Web"?"#,
            r#"UnknownName /Outputs/Arn/Value: "Urn" is not an attribute of "Example::Container::Service""#,
        ]
    );
    Ok(())
}

#[test]
fn a_name_must_name_something() {
    let template = |value: &str| {
        format!(
            "Parameters: {{P: {{Type: String}}}}\nMappings: {{M: {{a: {{b: c}}}}}}\nConditions: {{C: !Equals [a, b]}}\n\
             Resources:\n  R: {{Type: My::Own::Thing}}\n  S:\n    Type: My::Own::Thing\n    Metadata: {value}"
        )
    };
    for (sound, right, wrong) in [
        ("!Ref AWS::Region", "Region", "Regoin"),
        ("!GetAtt R.Any", "R.", "P."),
        ("{'Fn::GetAtt': R.Any}", ".Any", ""),
        ("!Sub '${P} ${!Q}'", "!Q", "Q"),
        ("!Sub '${ R.Arn }'", "R.", "Q."),
        ("!Sub ['${Q}', {Q: !Ref P}]", "{Q:", "{X:"),
        ("!Sub ['${Q}', {Q: !Ref P}]", "Ref P", "Ref Q"),
        ("!If [C, a, b]", "C", "D"),
        ("!FindInMap [M, a, b]", "[M", "[N"),
        ("!FindInMap [M, a, b]", "b]", "x]"),
        ("{}\n    Condition: C", ": C", ": R"),
        ("{}\n    DependsOn: [R]", "R", "P"),
    ] {
        assert_eq!(problems_of(&template(sound)), [""; 0], "{sound}");
        let found = problems_of(&template(&sound.replace(right, wrong)));
        assert!(found.len() == 1 && found[0].starts_with("UnknownName /Resources/S/"), "{sound}: {found:?}");
    }
    let early = "Conditions: {C: !Equals [!Ref R, a]}\nResources: {R: {Type: My::Own::Thing}}";
    assert!(problems_of(early)[0].ends_with(r#"Conditions are worked out before the resource "R" exists"#));
}

#[test]
fn what_a_transform_may_add_is_not_judged() {
    let count = |head: &str, resource: &str, name: &str| {
        problems_of(&format!("{head}\nResources: {{{resource}}}\nOutputs: {{O: {{Value: !Ref {name}}}}}")).len()
    };
    let (sam, function) = ("Transform: AWS::Serverless-2016-10-31", "Job: {Type: AWS::Serverless::Function}");
    assert_eq!(["JobRole", "ServerlessRestApi", "Other"].map(|name| count(sam, function, name)), [0, 0, 1]);
    assert_eq!(["SiteBucket", "Other"].map(|name| count("", "Site: {Type: My::Web::Site::MODULE}", name)), [0, 1]);
    assert_eq!(count("Transform: MyMacro", "", "Other"), 0);
    assert_eq!(count("Transform: AWS::LanguageExtensions", "'Fn::ForEach::A': [X, [a], {B: !Ref X}]", "Other"), 0);
}

#[test]
fn a_handle_from_another_template_is_found_under_the_same_id() -> Result<(), Error> {
    type Use<'a> = &'a dyn Fn(&mut Template) -> Result<(), Error>;
    let start = || -> Result<_, Error> {
        let mut stack = Template::new();
        let size = stack.parameter("Size", Parameter::string())?;
        let live = stack.condition("Live", fns::equals(&size, "big"))?;
        let table = stack.mapping("Table", Mapping::mixed().entry("a", "b", "c"))?;
        let web = stack.add("Web", service())?;
        Ok((stack, (size, live, table, web)))
    };
    let ((stack, own), (_, foreign)) = (start()?, start()?);
    for (handles, expected) in [(&own, 0), (&foreign, 1)] {
        let (size, live, table, web) = handles;
        let joined = fns::join("", [web.attr_arn()]);
        let uses: [Use<'_>; 12] = [
            &|stack| stack.add("It", using(web)).map(drop),
            &|stack| stack.add("It", using(&joined)).map(drop),
            &|stack| stack.add("It", using(sub!("{web}/*"))).map(drop),
            &|stack| stack.add("It", using(size)).map(drop),
            &|stack| stack.add("It", using(table.find("a", "b"))).map(drop),
            &|stack| stack.add("It", using(fns::if_else(live, "a", "b"))).map(drop),
            &|stack| stack.add("It", service().condition(live)).map(drop),
            &|stack| stack.add("It", service().depends_on(web)).map(drop),
            &|stack| stack.add("It", service().metadata(json!({ "Arn": web.attr_arn() }))).map(drop),
            &|stack| stack.output("It", web.attr_arn()),
            &|stack| stack.condition("It", fns::not(live)).map(drop),
            &|stack| {
                stack.add("It", service())?;
                stack.get_mut::<CfnService>("It").map(|service| service.image.set(web))
            },
        ];
        for (number, add) in uses.iter().enumerate() {
            let mut stack = stack.clone();
            add(&mut stack)?;
            let found = problems(&stack);
            assert!(
                found.len() == expected && found.iter().all(|problem| problem.starts_with("Foreign")),
                "{number}: {found:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn looking_at_another_template_is_no_use_of_its_handles() -> Result<(), Error> {
    let (mut first, mut second) = (Template::new(), Template::new());
    let web = first.add("Web", service())?;
    first.add("User", using(&web))?;
    second.add("Web", service())?;
    first.check()?;
    let _ = (first.to_json(), first.get::<CfnService>(&web)? == &using(&web), format!("{web:?} {first:?}"));
    second.add("User", using(fns::reference("Web")))?;
    second.check()
}

#[test]
fn a_circle_is_reported_once_unless_conditions_may_break_it() {
    let of = |values: [&str; 3]| {
        let resources =
            ["A", "B", "C"].iter().zip(values).map(|(id, value)| format!("  {id}: {{Type: a::b::c, {value}}}\n"));
        problems_of(&format!("Conditions: {{X: !Equals [a, b]}}\nResources:\n{}", String::from_iter(resources)))
    };
    let expected = ["Circle /Resources/A: it depends on itself: A -> B -> C -> A"];
    assert_eq!(of(["DependsOn: B", "Metadata: !Sub '${C.Arn}'", "Metadata: !If [X, !Ref A, a]"]), expected);
    assert_eq!(of(["Metadata: !If [X, !Ref B, a]", "Metadata: !If [X, a, !Ref A]", "DependsOn: [A, B]"]), [""; 0]);
    assert_eq!(of(["DependsOn: B", "DependsOn: B", ""]), ["Circle /Resources/B: it depends on itself: B -> B"]);
    let conditions = "Conditions: {X: !Not [!Condition Y], Y: !Not [!Condition X]}\nResources: {}";
    assert_eq!(problems_of(conditions), ["Circle /Conditions/X: it depends on itself: X -> Y -> X"]);
}

#[test]
fn an_identifier_must_be_of_the_kind_that_its_property_takes() -> Result<(), Error> {
    let mut stack = Template::new();
    let live = stack.condition("Live", fns::equals(1, 1))?;
    let net = stack.add("Net", CfnNet::default())?;
    let card = |nets| [Card::builder().nets(nets).build()];
    let first = CfnHost::builder().owner(net.attr_arn()).cards(card(list![&net, net.attr_net_id()])).build();
    let first = stack.add("First", first)?;
    stack.check()?;
    let nets = list![&net, fns::if_else(&live, &net, &first)];
    stack.add("Second", CfnHost::builder().owner(net.attr_net_id()).cards(card(nets)).build())?;
    assert_eq!(
        problems(&stack),
        [
            "WrongIdentifier /Resources/Second/Properties/Cards/0/Nets/1/Fn::If/2: the Ref of \"First\" gives the id of \
             an `Odd::Kinds::Host`, and this takes the id of an `Odd::Kinds::Net`",
            "WrongIdentifier /Resources/Second/Properties/Owner: the attribute \"NetId\" of \"Net\" gives the id of an \
             `Odd::Kinds::Net`, and this takes an ARN",
        ]
    );
    Ok(())
}

#[test]
fn expressions_must_stand_where_they_are_evaluated() -> Result<(), Error> {
    let mut stack = Template::new();
    stack.parameter("Zones", Parameter::string_list().default(list![pseudo::region(), "b"]))?;
    stack.parameter("Name", Parameter::string().default(fns::sub("a")))?;
    stack.mapping("Table", Mapping::<String>::new().entry("a", "Ref", "text").entry("b", "c", pseudo::region()))?;
    let web = stack.add("Web", service().override_property("Image.Tag", "a"))?;
    stack.output("Count", fns::length(["a"]))?;
    stack.output("Url", format!("https://{web:?}"))?;
    stack.output("Arn", format!("{:?}/*", web.attr_arn()))?;
    let places: Vec<_> = problems(&stack).iter().map(|problem| problem.split(':').next().unwrap().to_owned()).collect();
    let expected = [
        "NotLiteral /Parameters/Zones/Default/0",
        "NotLiteral /Parameters/Name/Default",
        "NotLiteral /Mappings/Table/b/c",
        "NotApplied /Resources/Web/Properties",
        "MissingTransform /Outputs/Count/Value",
        "FormattedExpression /Outputs/Url/Value",
        "FormattedExpression /Outputs/Arn/Value",
    ];
    assert_eq!(places, expected);
    assert_eq!(problems(stack.transform("AWS::LanguageExtensions")).len(), expected.len() - 1);
    Ok(())
}
