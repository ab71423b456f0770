//! How many values an option holds.

use super::value::{Kind, Value};
use itertools::Itertools;
use std::any::Any;
use std::ffi::OsStr;
use std::path::Path;

/// Where an option's values are kept.
pub trait Field: Any {
    /// What a builder's method is called with.
    type Passed
    where
        Self: Sized;
    /// The kind of its values, and whether it takes several.
    fn shape() -> (Kind, bool)
    where
        Self: Sized;
    fn values(&self) -> Vec<Self::Passed>
    where
        Self: Sized;
    /// `None` if the text is no value of that kind.
    fn add(&mut self, text: &OsStr) -> Option<()>;
    fn is_given(&self) -> bool;
    fn paths(&self) -> Vec<&Path> {
        Vec::new()
    }
}

impl Field for bool {
    type Passed = bool;
    fn shape() -> (Kind, bool) {
        (Kind::Switch, false)
    }
    fn values(&self) -> Vec<bool> {
        Vec::from_iter(self.then_some(true))
    }
    fn add(&mut self, text: &OsStr) -> Option<()> {
        Value::parse(text).map(|is_on| *self = is_on)
    }
    fn is_given(&self) -> bool {
        *self
    }
}

impl<T: Value> Field for Option<T> {
    type Passed = T;
    fn shape() -> (Kind, bool) {
        (T::kind(), false)
    }
    fn values(&self) -> Vec<T> {
        Vec::from_iter(self.clone())
    }
    fn add(&mut self, text: &OsStr) -> Option<()> {
        T::parse(text).map(|value| *self = Some(value))
    }
    fn is_given(&self) -> bool {
        self.is_some()
    }
    fn paths(&self) -> Vec<&Path> {
        self.iter().filter_map(T::path).collect()
    }
}

impl<T: Value> Field for Vec<T> {
    type Passed = T;
    fn shape() -> (Kind, bool) {
        (T::kind(), true)
    }
    fn values(&self) -> Vec<T> {
        self.clone()
    }
    fn add(&mut self, text: &OsStr) -> Option<()> {
        T::parse(text).map(|value| self.push(value))
    }
    fn is_given(&self) -> bool {
        !self.is_empty()
    }
    fn paths(&self) -> Vec<&Path> {
        self.iter().filter_map(T::path).unique().collect()
    }
}

impl<T: Value> Field for Option<Vec<T>> {
    type Passed = Vec<T>;
    fn shape() -> (Kind, bool) {
        (T::kind(), true)
    }
    fn values(&self) -> Vec<Vec<T>> {
        Vec::from_iter(self.clone())
    }
    fn add(&mut self, text: &OsStr) -> Option<()> {
        self.get_or_insert_default().add(text)
    }
    fn is_given(&self) -> bool {
        self.is_some()
    }
}
