//! A sentence for the user, in parts that each front end words in its own way.

use super::hint::{Hint, Setting};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::fmt::{self, Display};

/// Builds a [`Message`] as `format!` builds a string. The arguments keep their types, so settings
/// and other messages go there. Plain values can also be captured by name.
///
/// ```
/// use imset::{Hint, Setting, message, reword};
///
/// let most = 4;
/// let advice = message!("lower {} to {most}", Setting::MaxParents);
/// let flag = |hint: Hint| format!("--{}", hint.setting().name());
/// assert_eq!(reword(advice, flag), "lower --max_parents to 4");
/// ```
#[macro_export]
macro_rules! message {
    ($words:literal $(, $part:expr)* $(,)?) => {{
        let draft = $crate::Draft::default();
        draft.finish(format_args!($words $(, draft.slot($part))*))
    }};
}

/// The words of an error or a note, with the settings and the user's names that they mention.
// It has no `Display`, so that `format!` cannot flatten one by accident.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Message {
    #[serde(rename = "message")]
    text: String,
    #[serde(skip_serializing_if = "is_plain")]
    parts: Vec<Part>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Part {
    Words(String),
    /// The user's own text, such as a column's name.
    Name {
        name: String,
    },
    Setting {
        setting: Setting,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        value: Option<String>,
    },
    /// What only helps a reader who can run again, with the punctuation that leads to it.
    Advice {
        advice: Vec<Part>,
    },
}

/// The user's own text, which a terminal shows in backticks.
pub(crate) fn quoted(name: impl Display) -> Message {
    Message::of([Part::Name { name: name.to_string() }])
}

/// Words that a report leaves out, such as " (see the bins)".
pub(crate) fn advice(message: impl Into<Message>) -> Message {
    Message::of([Part::Advice { advice: message.into().parts }])
}

/// The text of an error, a note or a message, with each setting that it names worded by the caller.
pub fn reword(message: impl Into<Message>, mut wording: impl FnMut(Hint) -> String) -> String {
    text_of(&message.into().parts, &mut wording)
}

impl Setting {
    /// This setting with a value that a message suggests.
    pub fn to(self, value: impl Display) -> Message {
        Message::of([Part::Setting { setting: self, value: Some(value.to_string()) }])
    }
}

impl Message {
    fn of(parts: impl IntoIterator<Item = Part>) -> Self {
        let parts = parts.into_iter().filter(|part| *part != Part::Words(String::new()));
        let merged = parts.coalesce(|first, second| match (first, second) {
            (Part::Words(first), Part::Words(second)) => Ok(Part::Words(first + &second)),
            apart => Err(apart),
        });
        let parts = merged.collect_vec();
        let in_rust = &mut |hint: Hint| match hint.value {
            Some(value) => format!("`{}={value}`", hint.setting.name()),
            None => format!("`{}`", hint.setting.name()),
        };
        Self { text: text_of(&parts, in_rust), parts }
    }

    /// The text, with settings under the library's names.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The settings that it names, in order.
    pub fn hints(&self) -> Vec<Hint<'_>> {
        let mut hints = Vec::new();
        text_of(&self.parts, &mut |hint| {
            hints.push(hint);
            String::new()
        });
        hints
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.parts
    }

    pub(crate) fn join(items: impl IntoIterator<Item = impl Into<Self>>, between: &str) -> Self {
        let items = items.into_iter().map(|item| item.into().parts);
        Self::of(Itertools::intersperse(items, vec![Part::Words(between.into())]).flatten())
    }

    /// This, and then advice after a semicolon.
    pub(crate) fn advise(self, remedy: impl Into<Self>) -> Self {
        message!("{}{}", self, advice(message!("; {}", remedy)))
    }

    /// Gives the text a front end's words, to be stored beside the parts.
    pub(crate) fn reword(&mut self, mut wording: impl FnMut(Hint) -> String) {
        self.text = text_of(&self.parts, &mut wording);
    }

    /// Users' text may hold line breaks or terminal escapes.
    pub(super) fn on_one_line(self) -> Self {
        fn clean(part: Part) -> Part {
            let line = |text: String| text.replace(char::is_control, " ");
            match part {
                Part::Words(words) => Part::Words(line(words)),
                Part::Name { name } => Part::Name { name: line(name) },
                Part::Setting { setting, value } => {
                    Part::Setting { setting, value: value.map(line) }
                }
                Part::Advice { advice } => {
                    Part::Advice { advice: advice.into_iter().map(clean).collect() }
                }
            }
        }
        Self::of(self.parts.into_iter().map(clean))
    }

    /// A note as releases up to 0.1.1 stored it: text, in which shards and export maps have each
    /// setting between single guillemets.
    pub(crate) fn from_stored(text: &str) -> Self {
        let mut pieces = text.split('\u{2039}');
        let opening = Part::Words(pieces.next().unwrap_or_default().into());
        let setting = |piece: &str| {
            let (inside, after) = piece.split_once('\u{203a}').filter(|x| !x.1.starts_with('`'))?;
            let (name, value) = inside.split_once('=').map_or((inside, None), |x| (x.0, Some(x.1)));
            let (setting, value) = (Setting::named(name)?, value.map(String::from));
            Some(vec![Part::Setting { setting, value }, Part::Words(after.into())])
        };
        let words = |piece| vec![Part::Words(format!("\u{2039}{piece}"))];
        let rest = pieces.flat_map(|piece| setting(piece).unwrap_or_else(|| words(piece)));
        Self::of([opening].into_iter().chain(rest))
    }
}

fn is_plain(parts: &[Part]) -> bool {
    matches!(parts, [] | [Part::Words(_)])
}

fn text_of<'a>(parts: &'a [Part], wording: &mut dyn FnMut(Hint<'a>) -> String) -> String {
    let text = |part: &'a Part| match part {
        Part::Words(words) => words.clone(),
        Part::Name { name } => format!("`{name}`"),
        Part::Setting { setting, value } => {
            wording(Hint { setting: *setting, value: value.as_deref() })
        }
        Part::Advice { advice } => text_of(advice, wording),
    };
    parts.iter().map(text).collect()
}

#[derive(Deserialize)]
struct Stored {
    message: String,
    #[serde(default)]
    parts: serde_json::Value,
}

impl From<Stored> for Message {
    /// The text serves where there are no parts, or they name a setting that is gone.
    fn from(stored: Stored) -> Self {
        serde_json::from_value::<Vec<Part>>(stored.parts)
            .map_or_else(|_| Self::from_stored(&stored.message), Self::of)
    }
}

impl From<Setting> for Message {
    fn from(setting: Setting) -> Self {
        Self::of([Part::Setting { setting, value: None }])
    }
}

impl From<&Message> for Message {
    fn from(message: &Message) -> Self {
        message.clone()
    }
}

macro_rules! plain_words {
    ($($type:ty),*) => {$(
        impl From<$type> for Message {
            fn from(words: $type) -> Self {
                Self::of([Part::Words(words.to_string())])
            }
        }
    )*};
}

plain_words!(&str, &&str, String, &String, std::borrow::Cow<'_, str>, usize, std::io::Error);

/// Where [`message!`] gathers words and arguments, in the order in which they are formatted.
#[doc(hidden)]
#[derive(Default)]
pub struct Draft(RefCell<Vec<Part>>);

impl Draft {
    pub fn slot(&self, part: impl Into<Message>) -> impl Display {
        Slot(self, part.into())
    }

    pub fn finish(mut self: &Self, words: fmt::Arguments) -> Message {
        // Only a value's own `Display` can fail, and then its words are merely cut short.
        let _ = fmt::write(&mut self, words);
        Message::of(self.0.take())
    }
}

impl fmt::Write for &Draft {
    fn write_str(&mut self, words: &str) -> fmt::Result {
        self.0.borrow_mut().push(Part::Words(words.into()));
        Ok(())
    }
}

struct Slot<'a>(&'a Draft, Message);

impl Display for Slot<'_> {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        self.0.0.borrow_mut().extend_from_slice(&self.1.parts);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn call(hint: Hint) -> String {
        format!("{}({})", hint.setting().name(), hint.value().unwrap_or(""))
    }

    fn example() -> Message {
        let share = 0.25;
        message!("{} is {share:.1} blank", quoted("\u{2039}raw\u{203a}")).advise(message!(
            "try {} or {}",
            Setting::HeaderRows.to(2),
            Setting::Skip
        ))
    }

    #[test]
    fn only_settings_are_reworded() {
        let expected = "`\u{2039}raw\u{203a}` is 0.2 blank; try header_rows(2) or skip()";
        assert_eq!(reword(example(), call), expected);
        assert!(example().as_str().ends_with("try `header_rows=2` or `skip`"));
    }

    #[test]
    fn a_stored_message_keeps_its_parts_under_any_wording() {
        let mut worded = example();
        worded.reword(call);
        assert_eq!(json!(worded)["message"], reword(example(), call));
        assert_eq!(serde_json::from_value::<Message>(json!(worded)).unwrap(), example());
    }

    #[test]
    fn messages_of_other_releases_open() {
        for (stored, expected) in [
            (json!({"message": "raise \u{2039}top=3\u{203a} \u{2039}"}), "raise top(3) \u{2039}"),
            (
                json!({"message": "see --gone", "parts": ["see ", {"setting": "gone"}]}),
                "see --gone",
            ),
        ] {
            assert_eq!(reword(serde_json::from_value::<Message>(stored).unwrap(), call), expected);
        }
    }
}
