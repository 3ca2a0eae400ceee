//! A JSON value that borrows its strings from the parsed text.
//!
//! Schemas take this form on their way into and out of the IR. A `serde_json::Value` copies and hashes every key, and
//! building and dropping those would take a third of a build.

use std::borrow::Cow;
use std::ops::Deref;

use foldhash::HashMap;
use serde::{Serialize, Serializer};
use serde_json::{Number, Value};

#[derive(Debug, Clone, Default, Serialize)]
#[serde(untagged)]
pub(crate) enum Tree<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    Array(Vec<Tree<'a>>),
    Object(Object<'a>),
}

impl<'a> Tree<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::String(text.into())
    }

    pub fn texts(texts: impl IntoIterator<Item = impl Into<Cow<'a, str>>>) -> Self {
        Self::Array(texts.into_iter().map(Self::text).collect())
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn array<T: 'a>(items: &'a [T], convert: impl Fn(&'a T) -> Self) -> Self {
        Self::Array(items.iter().map(convert).collect())
    }

    pub fn object<T: 'a>(
        members: impl IntoIterator<Item = (&'a String, &'a T)>,
        convert: impl Fn(&'a T) -> Self,
    ) -> Self {
        Self::Object(members.into_iter().map(|(key, member)| (key.into(), convert(member))).collect())
    }

    /// Sorts the keys of every object in this value.
    fn sort_keys(&mut self) {
        match self {
            Self::Object(object) => object.sort_keys(),
            Self::Array(items) => items.iter_mut().for_each(Self::sort_keys),
            Self::Null | Self::Bool(_) | Self::Number(_) | Self::String(_) => {}
        }
    }
}

impl<'a> From<&'a str> for Tree<'a> {
    fn from(text: &'a str) -> Self {
        Self::String(text.into())
    }
}

impl<'a> From<&'a Value> for Tree<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => text.as_str().into(),
            Value::Array(items) => Self::array(items, Self::from),
            Value::Object(members) => Self::object(members, Self::from),
        }
    }
}

impl From<Tree<'_>> for Value {
    fn from(tree: Tree<'_>) -> Self {
        serde_json::to_value(tree).expect("a tree holds only what JSON can")
    }
}

/// The members of a JSON object, in the order in which they were added. No key occurs twice.
#[derive(Debug, Clone, Default)]
pub(crate) struct Object<'a> {
    members: Vec<Pair<'a>>,
    /// The index in `members` of each key after the first [`FEW`]. A lookup extends the map, so that large objects take
    /// linear time.
    places: Option<Box<KeyIndex<'a>>>,
}

type Pair<'a> = (Cow<'a, str>, Tree<'a>);

type KeyIndex<'a> = HashMap<Cow<'a, str>, usize>;

/// Up to this many keys are quicker to compare than to hash, and nearly every object has fewer.
const FEW: usize = 24;

impl<'a> Object<'a> {
    /// Adds a member. The caller must know that the object does not have its key yet.
    pub fn push(&mut self, key: impl Into<Cow<'a, str>>, member: Tree<'a>) {
        self.members.push((key.into(), member));
    }

    /// Adds members. The caller must know that the object has none of their keys yet.
    pub fn extend(&mut self, members: impl Iterator<Item = Pair<'a>>) {
        self.members.extend(members);
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Tree<'a>> {
        self.place(key).map(|place| &mut self.members[place].1)
    }

    pub fn insert(&mut self, key: impl Into<Cow<'a, str>>, member: Tree<'a>) {
        let key = key.into();
        match self.get_mut(&key) {
            Some(present) => *present = member,
            None => self.push(key, member),
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.into_iter().for_each(|(key, member)| self.insert(key, member));
    }

    /// Returns the object under `key`. If there is no object there, an empty one is put there first.
    pub fn object(&mut self, key: &str) -> &mut Self {
        if !matches!(self.get_mut(key), Some(Tree::Object(_))) {
            self.insert(key.to_owned(), Tree::Object(Self::default()));
        }
        let Some(Tree::Object(object)) = self.get_mut(key) else { unreachable!("it was just made an object") };
        object
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&str, &mut Tree<'a>) -> bool) {
        self.places = None;
        self.members.retain_mut(|(key, member)| keeps(key, member));
    }

    /// Sorts the keys of this object and of every object inside it.
    pub fn sort_keys(&mut self) {
        self.places = None;
        self.members.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        self.members.iter_mut().for_each(|(_, member)| member.sort_keys());
    }

    fn place(&mut self, key: &str) -> Option<usize> {
        let among_first = self.members.iter().take(FEW).position(|(known, _)| known == key);
        if among_first.is_some() || self.members.len() <= FEW {
            return among_first;
        }
        let places = self.places.get_or_insert_default();
        let unplaced = self.members.iter().enumerate().skip(FEW + places.len());
        places.extend(unplaced.map(|(place, (key, _))| (key.clone(), place)));
        places.get(key).copied()
    }
}

impl<'a> Deref for Object<'a> {
    type Target = [Pair<'a>];

    fn deref(&self) -> &Self::Target {
        &self.members
    }
}

impl<'a> FromIterator<Pair<'a>> for Object<'a> {
    fn from_iter<I: IntoIterator<Item = Pair<'a>>>(members: I) -> Self {
        Self { members: members.into_iter().collect(), places: None }
    }
}

impl<'a> IntoIterator for Object<'a> {
    type Item = Pair<'a>;
    type IntoIter = std::vec::IntoIter<Pair<'a>>;

    fn into_iter(self) -> Self::IntoIter {
        self.members.into_iter()
    }
}

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(key, member)| (key, member)))
    }
}
