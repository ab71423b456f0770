//! A note in plain words. The report's reader has no settings to change, so advice is left out.

use super::markup::isolated;
use crate::report::plain::one_line;
use crate::run::{Message, Note, NoteKind, Part, Setting};
use maud::{Markup, Render, html};

/// The message as a clause, without a capital or a stop.
pub fn clause(message: &Message) -> Markup {
    html! { @for part in message.parts() { (plain(part, "the ")) } }
}

pub fn sentence(note: &Note) -> Markup {
    // This kind speaks of "a higher" limit, and so brings its own article.
    let article = if note.kind() == NoteKind::ParentLimit { "" } else { "the " };
    let mut parts = note.message.parts().to_vec();
    parts.retain(|part| !matches!(part, Part::Advice { .. }));
    if let Some(Part::Words(words)) = parts.first_mut() {
        let mut letters = words.chars();
        *words = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    }
    let has_stop = matches!(parts.last(), Some(Part::Words(words)) if words.ends_with('.'));
    html! { @for part in &parts { (plain(part, article)) } @if !has_stop { "." } }
}

fn plain(part: &Part, article: &str) -> Markup {
    match part {
        Part::Words(words) => one_line(words).replace(" -> ", " → ").render(),
        Part::Name { name } => html! { "“" (isolated(name)) "”" },
        Part::Setting { setting, value } => {
            let name = setting.name().replace('_', " ");
            match (setting, value) {
                (_, Some(value)) => html! { "the setting “" (name) ": " (one_line(value)) "”" },
                (Setting::MaxParents, _) => html! { (article) "parent limit" },
                (Setting::TimeLimit | Setting::MemoryLimit, _) => html! { (article) (name) },
                _ => html! { (article) "“" (name) "” setting" },
            }
        }
        Part::Advice { .. } => Markup::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{message, quoted};

    #[test]
    fn advice_goes_and_facts_stay() {
        let dropped = message!("{} is left out", quoted("`a`; <b>")).advise(Setting::Include);
        for (note, plain) in [
            (Note::new(NoteKind::Reading, dropped), "“<bdi>`a`; &lt;b&gt;</bdi>” is left out."),
            (
                Note::new(NoteKind::ParentLimit, message!("a higher {} may", Setting::MaxParents)),
                "A higher parent limit may.",
            ),
            (
                Note::new(NoteKind::Unfinished, message!("met {}", Setting::TimeLimit)),
                "Met the time limit.",
            ),
            (Note::from_stored("cut <x>; see --bins."), "Cut &lt;x&gt;; see --bins."),
        ] {
            assert_eq!(sentence(&note).into_string(), plain);
        }
    }
}
