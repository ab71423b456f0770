//! A number with what stands around it, such as `-$1,234.50`, `15%` or `3.5 kg`.

use super::choices::Decimal;
use std::fmt;

const LONGEST_UNIT: usize = 14;
const MINUS: [char; 2] = ['-', '\u{2212}'];

/// Currencies of countries that write a decimal point, and the others.
const POINT_MONEY: &str = "$ £ ¥ ₹ ₩ us$ a$ au$ c$ ca$ nz$ hk$ s$ usd gbp jpy cny inr aud cad rs";
const OTHER_MONEY: &str = "€ ₽ ₺ ₪ ₱ ₦ ₫ ฿ r$ eur chf sek nok dkk pln czk brl zar kr zł kč";
/// In lower case and in the singular.
const MEASURES: &str = "% ‰ g kg mg mcg ug ng lb oz tonne gram kilogram pound m km cm mm nm um in \
    inch inche ft feet foot yd mi mile meter metre l ml dl cl cc liter litre gal ha m2 m3 sqft \
    kcal cal kj j kwh kw w v mv hz khz mhz ghz pa hpa kpa bar psi mmhg bpm rpm mph kph ppm ppb db \
    mol mmol iu c f k deg degree percent";
/// Several of these in a column of few values name options, as `6 months` and `1 year` do.
const SPANS: &str =
    "s ms sec second min minute h hr hour d day wk week mo month y yr year kb mb gb tb";
/// Ordinals and times of day.
const NO_UNITS: &str = "st nd rd th am pm a.m p.m";
/// Their lower case is another unit.
const CASED: &str = "MW MV MJ MPa mM";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub struct Amount<'a> {
    pub text: &'a str,
    /// With their marks, and without a sign.
    pub digits: &'a str,
    is_negative: bool,
    unit: Unit<'a>,
}

/// What stands before the digits and after them.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    before: &'a str,
    after: &'a str,
    is_spaced: bool,
}

impl<'a> Amount<'a> {
    /// `None` unless it has a value under one decimal mark or the other.
    pub fn of(text: &'a str) -> Option<Self> {
        // Accountants put a debt in brackets.
        let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let inner = bracketed.unwrap_or(text);
        let first = inner.find(|c: char| c.is_ascii_digit())?;
        let (lead, rest) = inner.split_at(first - usize::from(inner[..first].ends_with('.')));
        let (digits, tail) = rest.split_at(length_of_digits(rest));
        let before =
            lead.trim_matches(|c: char| c.is_whitespace() || c == '+' || MINUS.contains(&c));
        let after = tail.trim_start();
        let unit = Unit { before, after, is_spaced: after.len() < tail.len() };
        let is_negative = bracketed.is_some() || lead.contains(MINUS);
        let amount = Self { text, digits, is_negative, unit };
        let is_sound = unit.is_well_formed()
            && lead.matches(['+', MINUS[0], MINUS[1]]).count() < 2
            && (bracketed.is_none() || unit.is_money())
            && amount.value(Decimal::Point).or_else(|| amount.value(Decimal::Comma)).is_some();
        is_sound.then_some(amount)
    }

    pub fn value(&self, mark: Decimal) -> Option<f64> {
        let magnitude = super::number::grouped(self.digits, mark)?;
        Some(if self.is_negative { 0.0 - magnitude } else { magnitude })
    }

    pub fn unit(&self) -> Option<Unit<'a>> {
        (self.unit.before.len() + self.unit.after.len() > 0).then_some(self.unit)
    }
}

/// Of the number with which `text` begins, up to its last digit.
fn length_of_digits(text: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let end = text.find(|c: char| !is_digit(c) && !c.is_whitespace() && !".,'".contains(c));
    let length = text[..end.unwrap_or(text.len())].rfind(is_digit).map_or(0, |last| last + 1);
    let exponent = text[length..].split(char::is_whitespace).next().unwrap_or_default();
    let is_exponent = exponent.strip_prefix(['e', 'E']).is_some_and(|n| n.parse::<i16>().is_ok());
    length + if is_exponent { exponent.len() } else { 0 }
}

impl<'a> Unit<'a> {
    /// The inverse of `to_string`.
    pub fn named(name: &'a str) -> Self {
        Self { before: "", after: name, is_spaced: true }
    }

    /// Equal for `kg`, `KG` and `kgs`.
    pub fn key(&self) -> String {
        let name = self.to_string().replace(char::is_whitespace, "");
        if lists(CASED, &name) {
            return name;
        }
        let name = name.trim_end_matches('.').to_lowercase();
        let singular = name.strip_suffix('s').filter(|rest| rest.len() > 1 && !rest.contains('/'));
        singular.unwrap_or(&name).into()
    }

    fn is_well_formed(&self) -> bool {
        let opens = |c: char| c.is_alphabetic() || "%‰°/".contains(c);
        let is_word = !self.after.contains(char::is_whitespace) || lists(MEASURES, &self.key());
        (self.before.is_empty() || self.before == "%" || Self::named(self.before).is_money())
            && (self.after.is_empty()
                || Self::named(self.after).is_money()
                || self.after.starts_with(opens)
                    && self.after.chars().count() <= LONGEST_UNIT
                    && is_word
                    && !lists(NO_UNITS, &self.key()))
    }

    /// Whether it is surely a unit, and not part of a label such as `3a` or `4WD`.
    pub fn is_known(&self) -> bool {
        let is_lone_letter =
            self.key().len() == 1 && !self.is_spaced && !lists("% g m", self.after);
        self.is_money() || self.before == "%" || self.is_listed() && !is_lone_letter
    }

    /// Whether it is one after a number with decimals, as in `1.5h` and `1.5 acres`.
    pub fn is_likely(&self) -> bool {
        self.is_spaced || self.is_listed()
    }

    fn is_listed(&self) -> bool {
        let key = self.key();
        let first = key.split('/').next().unwrap_or_default().trim_end_matches(['²', '³']);
        [MEASURES, SPANS, CASED].iter().any(|list| lists(list, first))
            || first.starts_with(['°', 'µ', 'μ'])
            || Unit::named(first).is_money()
    }

    pub fn is_money(&self) -> bool {
        self.takes_a_point() || lists(OTHER_MONEY, &self.key())
    }

    pub fn takes_a_point(&self) -> bool {
        lists(POINT_MONEY, &self.key())
    }

    pub fn names_options(&self) -> bool {
        lists(SPANS, &self.key())
    }
}

impl fmt::Display for Unit<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.before, self.after)
    }
}
