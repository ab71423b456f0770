//! Which share of a job a run does.

use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// One part of a job, parsed from text such as `2/8`, which counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    pub(super) number: usize,
    pub(super) count: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { number: 1, count: 1 };

    /// This shard's share of `0..total`: every `count`th, since neighbours often cost alike.
    pub(crate) fn items(self, total: usize) -> impl Iterator<Item = usize> {
        (self.number - 1..total).step_by(self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        let valid = shard.filter(|shard| (1..=shard.count).contains(&shard.number));
        valid.ok_or("expected I/N with I from 1 to N, such as 2/8")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use itertools::Itertools;

    #[test]
    fn shards_cover_every_item_once() {
        for count in 1..10 {
            let items = (1..=count).flat_map(|number| Shard { number, count }.items(7));
            assert_eq!(items.sorted().collect_vec(), (0..7).collect_vec());
        }
    }

    #[test]
    fn shards_count_from_one() {
        assert_eq!("2/8".parse(), Ok(Shard { number: 2, count: 8 }));
        assert!(["0/4", "5/4", "1/0", "3", "a/b"].iter().all(|bad| bad.parse::<Shard>().is_err()));
    }
}
