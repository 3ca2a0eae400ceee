//! Sets one property by its path, bypassing the struct and its checks.

use super::read::is_call;
use super::{Error, ErrorKind, Json, Object, Value};

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Override {
    pub path: String,
    pub value: Value<Json>,
}

impl Override {
    #[inline]
    pub fn apply(&self, resource: &mut Json) -> Result<(), Error> {
        let refusal = |cause: &str| {
            let message = format!("the override of {:?} cannot be applied: {cause}", self.path);
            Err(Error::new(ErrorKind::NotApplied, message).under("Properties"))
        };
        let mut place = resource;
        for step in &self.steps() {
            if place.is_null() {
                *place = if step == "0" { Json::Array(Vec::new()) } else { Json::Object(Object::new()) };
            }
            place = match (place, step.parse::<usize>()) {
                (Json::Object(object), _) if is_call(object) && !object.contains_key(step) => {
                    return refusal(&format!("a function stands above {step:?}"));
                }
                (Json::Object(object), _) => object.entry(step).or_insert(Json::Null),
                (Json::Array(items), index) => {
                    let Some(index) = index.ok().filter(|index| *index <= items.len()) else {
                        return refusal(&format!("a list of {} has no item {step:?}", items.len()));
                    };
                    if index == items.len() {
                        items.push(Json::Null);
                    }
                    &mut items[index]
                }
                _ => return refusal(&format!("a scalar stands above {step:?}")),
            };
        }
        *place = self.value.to_json();
        Ok(())
    }

    #[inline]
    fn steps(&self) -> Vec<String> {
        let (mut steps, mut step, mut characters) = (vec!["Properties".to_owned()], String::new(), self.path.chars());
        while let Some(character) = characters.next() {
            match character {
                '.' => steps.push(std::mem::take(&mut step)),
                '\\' => step.push(characters.next().unwrap_or(character)),
                _ => step.push(character),
            }
        }
        steps.push(step);
        steps
    }
}
