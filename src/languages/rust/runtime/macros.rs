//! The macros `list!` and `map!`, and those that implement the traits of generated types. The latter are used thousands
//! of times, so each expands to as little code as it can.

/// A list whose items are of different Rust types, such as literals beside expressions.
///
/// ```
/// use cfn_resources::prelude::*;
///
/// let name = fns::join("-", list!["logs", pseudo::region()]);
/// assert_eq!(json!(name), json!({ "Fn::Join": ["-", ["logs", { "Ref": "AWS::Region" }]] }));
/// ```
#[macro_export]
macro_rules! list {
    ($($item:expr),* $(,)?) => {
        ::std::vec::Vec::<$crate::Value<_>>::from([$($crate::IntoValue::into_value($item)),*])
    };
}

/// A map, or a list of tags, whose values are of different Rust types.
///
/// ```
/// use cfn_resources::prelude::*;
///
/// let text = fns::sub_with("${Name}-${Where}", map! { "Name" => "logs", "Where" => pseudo::region() });
/// assert_eq!(json!(text)["Fn::Sub"][1], json!({ "Name": "logs", "Where": { "Ref": "AWS::Region" } }));
/// ```
#[macro_export]
macro_rules! map {
    ($($key:expr => $value:expr),* $(,)?) => {
        ::std::vec::Vec::<(::std::string::String, $crate::Value<_>)>::from([
            $(($crate::IntoText::into_text($key), $crate::IntoValue::into_value($value))),*
        ])
    };
}

/// Implements reading and writing for a struct. `PartialEq` and `Debug` go through JSON, since deriving them costs
/// compile time for each field.
macro_rules! record {
    (
        $name:ident,
        required { $($required:ident: $required_key:literal),* }
        optional { $($optional:ident: $optional_key:literal),* }
        $(waived [$($waived:literal),*])?
        $(rest $rest:ident)?
        $(, $kept:ident [$($read_only:literal),*])?
    ) => {
        impl $name {
            const LAYOUT: cfn::Layout = cfn::Layout {
                required: &[$($required_key),*],
                optional: &[$($optional_key),*],
                waived: &[$($($waived),*)?],
                read_only: &[$($($read_only),*)?],
            };

            #[inline]
            fn blank() -> Self {
                Self {
                    $($required: cfn::Blank::blank(),)*
                    $($optional: None,)*
                    $($rest: cfn::Map::new(),)?
                    $($kept: cfn::PassedThrough::NONE,)?
                }
            }
        }

        impl cfn::Kind for $name {
            #[inline]
            fn read(json: &cfn::Json, reader: &mut cfn::Reader) -> Option<Self> {
                #[allow(unused_mut)]
                let mut record = Self::blank();
                let fits = Self::LAYOUT.read(
                    json,
                    reader,
                    &mut [$(&mut record.$required,)* $(&mut record.$optional,)*],
                    some!($(&mut record.$rest)?),
                    some!($(&mut record.$kept)?),
                );
                if fits { Some(record) } else { None }
            }

            #[inline]
            fn write(&self) -> cfn::Json {
                Self::LAYOUT.write(
                    &[$(&self.$required,)* $(&self.$optional,)*],
                    some!($(&self.$rest)?),
                    some!($(&self.$kept)?),
                )
            }
        }

        impl PartialEq for $name {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                cfn::is_same(self, other)
            }
        }

        impl std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                cfn::show(stringify!($name), self, f)
            }
        }
    };
}

macro_rules! some {
    () => {
        None
    };
    ($value:expr) => {
        Some($value)
    };
}

/// Implements the conversions to and from text for an enum whose last variant is `Unlisted(String)`.
macro_rules! string_enum {
    ($name:ident { $($variant:ident: $text:literal),* }) => {
        impl $name {
            /// The value as a template spells it.
            #[inline]
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)*
                    Self::Unlisted(text) => text,
                }
            }
        }

        impl From<&str> for $name {
            #[inline]
            fn from(text: &str) -> Self {
                match text {
                    $($text => Self::$variant,)*
                    _ => Self::Unlisted(String::from(text)),
                }
            }
        }

        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl cfn::Kind for $name {
            #[allow(clippy::manual_map, reason = "`map` would be compiled once per enum")]
            #[inline]
            fn read(json: &cfn::Json, reader: &mut cfn::Reader) -> Option<Self> {
                match reader.choice(json, &[$($text),*]) {
                    Some(text) => Some(Self::from(text.as_str())),
                    None => None,
                }
            }

            #[inline]
            fn write(&self) -> cfn::Json {
                cfn::Json::from(self.as_str())
            }
        }

        impl cfn::Accepts<String> for $name {}
    };
}

/// Implements reading and writing for an enum with one variant per alternative.
macro_rules! one_of {
    ($name:ident { $($variant:ident),* }) => {
        impl cfn::Kind for $name {
            #[inline]
            fn read(json: &cfn::Json, reader: &mut cfn::Reader) -> Option<Self> {
                reader.one_of(json, &[$(|json, reader| cfn::Kind::read(json, reader).map(Self::$variant)),*])
            }

            #[inline]
            fn write(&self) -> cfn::Json {
                match self {
                    $(Self::$variant(value) => cfn::Kind::write(value),)*
                }
            }
        }
    };
}

/// Implements reading and writing for a struct around one collection.
macro_rules! newtype {
    ($name:ident) => {
        impl cfn::Kind for $name {
            #[inline]
            fn read(json: &cfn::Json, reader: &mut cfn::Reader) -> Option<Self> {
                cfn::Kind::read(json, reader).map(Self)
            }

            #[inline]
            fn write(&self) -> cfn::Json {
                cfn::Kind::write(&self.0)
            }
        }
    };
}

/// Lets a union or a newtype accept whatever its part `$part` accepts. `$wrap` is the constructor that takes the part.
/// The underscores keep the type parameters from shadowing a schema's types.
macro_rules! converts {
    (literal $part:ty => $name:ident, $wrap:expr) => {
        impl cfn::Holds<$part> for $name {
            #[inline]
            fn hold(literal: $part) -> cfn::Value<Self> {
                cfn::Value::Literal($wrap(literal.into()))
            }
        }
    };
    (items $part:ty => $name:ident, $wrap:expr) => {
        impl<__I> cfn::Collects<__I> for $name
        where
            $part: cfn::Collects<__I>,
        {
            fn collect(items: impl Iterator<Item = __I>) -> Self {
                $wrap(cfn::Collects::collect(items))
            }
        }
    };
    (lists $part:ty => $name:ident) => {
        impl<__R> cfn::Accepts<cfn::List<__R>> for $name where $part: cfn::Accepts<cfn::List<__R>> {}
    };
}

/// Makes a struct a resource type, whose handles dereference to `$attributes`.
macro_rules! resource {
    ($name:ident, $type_name:literal, $attributes:ident, $($facts:tt)*) => {
        impl $name {
            pub(crate) const FACTS: cfn::Facts = {
                #[allow(unused_imports)]
                use cfn::{IdentifierKind as Kind, Input::*, TagPlace, TagShape};
                cfn::Facts { $($facts)* }
            };
        }

        impl cfn::ResourceType for $name {
            const TYPE_NAME: &'static str = $type_name;
            type Attributes = $attributes;

            #[inline]
            fn attributes(id: cfn::LogicalId) -> $attributes {
                $attributes(id)
            }
        }
    };
}
