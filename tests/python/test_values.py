"""What a construct writes for each kind of value. Nothing that is given may be dropped."""

import datetime
import decimal
import enum
import inspect
from types import MappingProxyType

import aws_cdk as cdk
import jsii
import pytest
from aws_cdk import aws_iam
from schemas import ODD_KEYS, ODD_TEXT
from support import NO_VALUE, faults, template, written


@pytest.fixture
def Thing(project):
    return project.acme_test.CfnThing


def test_records_unions_maps_and_recursion_get_their_keys(Thing, stack):
    step = Thing.StepProperty(run="a", then=[Thing.StepProperty(run="b")])
    limits = Thing.LimitsProperty(max_size=1, sse_algorithm="x")
    thing = Thing(stack, "Thing", steps=[step], by_name={"max_size": limits}, target=limits, enabled=False, names=[])
    assert written(thing) == {
        "Steps": [{"Run": "a", "Then": [{"Run": "b"}]}],
        "ByName": {"max_size": {"MaxSize": 1, "SSEAlgorithm": "x"}},
        "Target": {"MaxSize": 1, "SSEAlgorithm": "x"},
        "Enabled": False,
        "Names": [],
    }


def test_a_unions_own_class_takes_the_fields_of_any_of_its_records(Thing, stack):
    thing = Thing(stack, "Thing", target=Thing.TargetProperty(max_size=1), loose=Thing.LooseProperty(sse_algorithm="a"))
    mixed = Thing(stack, "Mixed", target=Thing.TargetProperty(max_size=1, run="a"))
    assert (thing.target.max_size, thing.target.run) == (1, None)
    assert (faults(thing), faults(mixed)) == ([], ["target.Run is not a known property"])
    assert written(thing, validates=False) == {"Target": {"MaxSize": 1}, "Loose": {"SSEAlgorithm": "a"}}


@pytest.mark.parametrize("key", ["sse_algorithm", "sseAlgorithm", "SSEAlgorithm"])
def test_a_dict_is_taken_in_each_spelling(Thing, stack, key):
    given = {"max_size": 1, key: "x"}
    thing = Thing(stack, "Thing", limits=given, target=given, policy=given)
    expected = {"MaxSize": 1, "SSEAlgorithm": "x"}
    assert written(thing) == {"Limits": expected, "Target": expected, "Policy": given}


def test_any_other_spelling_is_refused_by_name_and_still_written(Thing, stack):
    thing = Thing(stack, "Thing", limits={"MaxSize": 1, "SseAlgorithm": "x"})
    assert faults(thing) == ["limits.SseAlgorithm is not a known property; did you mean sse_algorithm?"]
    assert written(thing, validates=False) == {"Limits": {"MaxSize": 1, "SseAlgorithm": "x"}}


def test_two_spellings_of_one_key_are_refused(Thing, stack):
    with pytest.raises(RuntimeError, match='"MaxSize" is given twice'):
        written(Thing(stack, "Thing", limits={"MaxSize": 1, "max_size": 2}))


def test_other_keys_stay_as_they_are_written(Thing, stack):
    thing = Thing(stack, "Thing", open=Thing.OpenProperty(known_key="a", other_keys={"knownKey": 1, "my-key": 2}))
    assert written(thing) == {"Open": {"KnownKey": "a", "knownKey": 1, "my-key": 2}}
    with pytest.raises(ValueError, match="'KnownKey' is given twice"):
        thing.open = Thing.OpenProperty(known_key="a", other_keys={"KnownKey": 1})


def test_what_jsii_would_drop_round_or_refuse_is_written(Thing, stack):
    class Size(enum.Enum):
        SMALL = "small"

    policy = MappingProxyType({"None": None, "List": (1, None, [None]), "Empty": {}, 404: decimal.Decimal("0.10")})
    noon = datetime.datetime(2030, 1, 31, 13, 0, 0, 5, datetime.timezone(datetime.timedelta(hours=1)))
    thing = Thing(stack, "Thing", policy=policy, names=("a", "b"), count=2**53 + 1, size=Size.SMALL, expires=noon)
    assert written(thing) == {
        "Policy": {"None": None, "List": [1, None, [None]], "Empty": {}, "404": "0.10"},
        "Names": ["a", "b"],
        "Count": "9007199254740993",
        "Size": "small",
        "Expires": "2030-01-31T12:00:00Z",
    }


def test_none_is_no_value_for_a_field_and_a_fault_in_a_typed_list(Thing, stack):
    thing = Thing(stack, "Thing", name=None, limits={"max_size": 1, "sse_algorithm": None}, names=["a", None])
    assert faults(thing) == ["names[1] is None, and must be a string"]
    assert written(thing, validates=False) == {"Limits": {"MaxSize": 1}, "Names": ["a", None]}


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"a"}, "type set"),
        (b"a", "type bytes"),
        (object(), "type object"),
        (cdk.Duration.seconds(1), "type Duration"),
        (len, "type builtin_function"),
        (float("nan"), "the number nan"),
        (datetime.datetime.fromisoformat("2030-01-01"), "needs a time zone"),
        ({None: 1}, "a key must be text"),
        ({1: "a", "1": "b"}, "given twice"),
        ({"__proto__": 1}, "cannot carry the key"),
    ],
)
def test_what_no_template_can_hold_is_refused_at_once(Thing, stack, value, message):
    with pytest.raises((TypeError, ValueError), match=rf"Thing \(Acme::Test::Thing\): anything: .*{message}"):
        Thing(stack, "Thing", anything=[value])
    assert not stack.node.children


def test_a_value_is_copied_when_it_is_given_and_a_member_can_be_changed_in_place(Thing, stack):
    names = ["a"]
    thing = Thing(stack, "Thing", names=names, steps=[{"run": "a"}], name="gone")
    names.append("for another resource")
    thing.names.append("b")
    thing.steps.append(Thing.StepProperty(run="b"))
    thing.name, thing.count = None, 3
    assert thing.steps[0] == Thing.StepProperty(run="a")
    assert written(thing) == {"Names": ["a", "b"], "Steps": [{"Run": "a"}, {"Run": "b"}], "Count": 3}


def test_records_and_attributes_cannot_be_set(Thing, stack):
    with pytest.raises(AttributeError, match="read-only"):
        Thing.LimitsProperty(max_size=1).max_size = 2
    with pytest.raises(AttributeError, match="attr_arn is an attribute"):
        Thing(stack, "Thing").attr_arn = "a"
    with pytest.raises(TypeError, match=r"LimitsProperty.*max_size"):
        Thing.LimitsProperty()


def test_the_props_and_a_subclass_work_as_in_the_cdk(project, Thing, stack):
    class Small(Thing.LimitsProperty):
        def __init__(self):
            super().__init__(max_size=1)

    class Named(Thing):
        def __init__(self, scope):
            super().__init__(scope=scope, id="Thing", **project.acme_test.CfnThingProps(limits=Small())._values)
            self.name = "own"

    thing = Named(stack)
    assert Thing.is_cfn_thing(thing) and not Thing.is_cfn_thing(stack)
    assert written(thing) == {"Name": "own", "Limits": {"MaxSize": 1}}


def test_tokens_pass_in_every_place_and_members_give_them_as_their_type(Thing, stack):
    other = Thing(stack, "Other")
    tokens = {"name": other.get_att("Arn"), "count": other.attr_port, "names": other.attr_zones}
    thing = Thing(
        stack, "Thing", **tokens, enabled=other.attr_ready, size=other.attr_state, ratio=other.get_att("Port")
    )
    assert [type(thing.name), type(thing.ratio), type(thing.names)] == [str, float, list]
    read = {"Name": "Arn", "Count": "Port", "Names": "Zones", "Enabled": "Ready", "Size": "State", "Ratio": "Port"}
    assert written(thing) == {key: {"Fn::GetAtt": ["Other", attribute]} for key, attribute in read.items()}


def test_lazy_values_and_policy_documents_are_tokens(Thing, stack):
    @jsii.implements(cdk.IStableAnyProducer)
    class Limits:
        def produce(self):
            return {"max_size": 1}

    document = aws_iam.PolicyDocument(statements=[aws_iam.PolicyStatement(actions=["s3:GetObject"], resources=["*"])])
    thing = Thing(stack, "Thing", limits=cdk.Lazy.any(Limits()), policy=document, anything=document.to_json())
    properties = written(thing)
    assert properties["Limits"] == {"MaxSize": 1}
    assert properties["Policy"] == properties["Anything"] == stack.resolve(document)


def test_a_record_in_a_condition_or_an_override_gets_its_keys(Thing, stack):
    either = cdk.Fn.condition_if("Is", Thing.LimitsProperty(max_size=1), {"max_size": 2, "Newer": 3})
    thing = Thing(stack, "Thing", limits=either, steps=[{"Fn::If": ["Is", {"run": "a"}, NO_VALUE]}])
    thing.add_property_override("ByName.a\\.b", Thing.LimitsProperty(max_size=99))
    thing.add_override("Metadata.Tags", (cdk.CfnTag(key="a", value="b"), None))
    entry = template(stack)["Resources"]["Thing"]
    assert entry["Metadata"] == {"Tags": [{"Key": "a", "Value": "b"}, None]}
    assert entry["Properties"] == {
        "Limits": {"Fn::If": ["Is", {"MaxSize": 1}, {"MaxSize": 2, "Newer": 3}]},
        "Steps": [{"Fn::If": ["Is", {"Run": "a"}, NO_VALUE]}],
        "ByName": {"a.b": {"MaxSize": 99}},
    }


def test_other_keys_stay_as_they_are_beside_a_token(Thing, stack):
    count = Thing(stack, "Other").attr_port
    thing = Thing(stack, "Thing", open=Thing.OpenProperty(other_keys={"known_key": 1, "Port": count}))
    assert written(thing) == {"Open": {"known_key": 1, "Port": {"Fn::GetAtt": ["Other", "Port"]}}}


def test_the_ways_past_the_types(project, Thing, stack):
    raw, unlisted = project.root.raw, project.root.unlisted
    thing = Thing(stack, "Thing", size=unlisted("huge"), limits=raw({"max_size": None}), count=raw("many"))
    thing.add_property_override("Newer", raw({"Empty": {}}))
    assert (thing.count, thing.limits) != (None, None)
    assert written(thing) == {"Size": "huge", "Limits": {"max_size": None}, "Count": "many", "Newer": {"Empty": {}}}


def test_a_raw_null_stays_null_as_a_string_token_in_any_section(project, Thing, stack):
    null = cdk.Token.as_string(project.root.raw(None))
    Thing(stack, "Thing", name=null)
    cdk.CfnOutput(stack, "Output", value=null)
    stack.add_metadata("Nulls", [null, project.root.raw({"a": None})])
    assert template(stack) == {
        "Resources": {"Thing": {"Type": "Acme::Test::Thing", "Properties": {"Name": None}}},
        "Outputs": {"Output": {"Value": None}},
        "Metadata": {"Nulls": [None, {"a": None}]},
    }


def test_the_exact_functions(project, Thing, stack):
    root, other = project.root, Thing(stack, "Other")
    texts = [
        root.sub(f"${{HOME}} {other.attr_arn}:{other.attr_port}/{cdk.Fn.base64(other.ref)}", 1, other.attr_ready),
        root.join("-", ["a", "b", 1, other.attr_port]),
        root.verbatim("${Token[a]}"),
        root.verbatim("plain"),
    ]
    Thing(stack, "Thing", names=texts)
    root.TemplateFragment(stack, "Globals", {"Globals": {"Name": other.ref, "Nothing": None}})
    whole = template(stack)
    assert whole["Globals"] == {"Name": {"Ref": "Other"}, "Nothing": None}
    assert whole["Resources"]["Thing"]["Properties"]["Names"] == [
        {
            "Fn::Sub": [
                "${!HOME} ${Other.Arn}:${Other.Port}/${_1}1${Other.Ready}",
                {"_1": {"Fn::Base64": {"Ref": "Other"}}},
            ]
        },
        {"Fn::Join": ["-", ["a", "b", "1", {"Fn::GetAtt": ["Other", "Port"]}]]},
        {"Fn::Join": ["", ["${Token", "[a]}"]]},
        "plain",
    ]


def test_references_cross_stacks_from_any_place(project, Thing, stack):
    arn = Thing(cdk.Stack(cdk.Stage.of(stack), "Other"), "Source").attr_arn
    in_condition = cdk.Fn.condition_if("Is", Thing.StepProperty(run=arn), cdk.Aws.NO_VALUE)
    thing = Thing(stack, "Thing", name=arn, steps=[in_condition], policy=project.root.raw({"a": arn}))
    cdk.Tags.of(thing).add("source", arn)
    properties = written(thing)
    imported = properties["Name"]
    assert list(imported) in (["Fn::ImportValue"], ["Fn::GetStackOutput"])
    assert properties["Steps"] == [{"Fn::If": ["Is", {"Run": imported}, NO_VALUE]}]
    assert (properties["Policy"], properties["Tags"]) == ({"a": imported}, [{"Key": "source", "Value": imported}])


def test_custom_resources_modules_and_sam(project, stack):
    custom = project.aws_cloudformation.CfnCustomResource
    lantern = custom(stack, "Lantern", "Custom::Lantern", service_token="arn", other_keys={"service_token": 1})
    assert lantern.cfn_resource_type == "Custom::Lantern" and custom.is_cfn_custom_resource(lantern)
    with pytest.raises(TypeError, match="cannot have this type"):
        custom(stack, "Other", "Acme::Other::Thing", service_token="arn")
    project.aws_sam.CfnFunction(stack, "Function", layers=[None])
    project.example_web.CfnSiteModule(stack, "Site", domain_name="example.com")
    project.module("_3m_test").CfnThing(stack, "Digit")
    whole = template(stack)
    assert whole["Transform"] in ("AWS::Serverless-2016-10-31", ["AWS::Serverless-2016-10-31"])
    assert whole["Resources"] == {
        "Lantern": {"Type": "Custom::Lantern", "Properties": {"ServiceToken": "arn", "service_token": 1}},
        "Function": {"Type": "AWS::Serverless::Function", "Properties": {"Layers": [None]}},
        "Site": {"Type": "Example::Web::Site::MODULE", "Properties": {"DomainName": "example.com"}},
        "Digit": {"Type": "3M::Test::Thing"},
    }


def test_odd_names_and_texts_stay_text(project, stack):
    odd = project.acme_test.CfnOdd

    def texts(maker):
        keywords = [
            keyword for keyword in inspect.signature(maker).parameters.values() if keyword.kind is keyword.KEYWORD_ONLY
        ]
        return {
            keyword.name: keyword.name
            for keyword in keywords
            if keyword.name not in ("inner", "choice", "flags", "either")
        }

    made = odd(
        stack,
        "Odd",
        **texts(odd.__init__),
        choice=ODD_TEXT,
        inner=odd.InnerProperty(**texts(odd.InnerProperty.__init__)),
    )
    assert (made.node_property, made.with_property, made.lambda_, made.id) == ("node", "with_", "lambda_", "id")
    assert made.inner.self == "self" and odd.is_cfn_odd(made)
    properties = written(made)
    assert properties.pop("Choice") == ODD_TEXT
    assert properties.pop("Inner") == properties
    assert sorted(properties) == sorted(ODD_KEYS) and len(set(properties.values())) == len(ODD_KEYS)
    assert (properties["Größe"], properties["3D"], properties["OtherKeys"]) == ("größe", "_3_d", "other_keys_")
    assert "a \"\"\" b '''" in odd.__doc__ and "import os" in odd.__doc__
