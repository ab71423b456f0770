//! A set of variables: one machine word up to 64 variables, and as many as needed beyond.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;
use std::cmp::Ordering;

/// The last word is never 0, so equal sets have equal words.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct VarSet {
    words: SmallVec<[u64; 2]>,
}

impl Serialize for VarSet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.iter())
    }
}

impl<'a> Deserialize<'a> for VarSet {
    /// As 16-bit numbers, so that a damaged file cannot ask for a huge set.
    fn deserialize<D: Deserializer<'a>>(input: D) -> Result<Self, D::Error> {
        Ok(Vec::<u16>::deserialize(input)?.into_iter().map(usize::from).collect())
    }
}

impl Clone for VarSet {
    #[inline]
    fn clone(&self) -> Self {
        Self { words: SmallVec::from_slice(&self.words) }
    }
}

impl VarSet {
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn single(variable: usize) -> Self {
        Self::new().with(variable)
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The least member that is at least `start`.
    pub fn first_from(&self, start: usize) -> Option<usize> {
        let mut words = self.words.iter().enumerate().skip(start / 64);
        words.find_map(|(index, &word)| {
            let wanted = if index == start / 64 { word & (!0 << (start % 64)) } else { word };
            bits(wanted).next().map(|bit| index * 64 + bit)
        })
    }

    #[inline]
    pub fn contains(&self, variable: usize) -> bool {
        self.word(variable / 64) >> (variable % 64) & 1 == 1
    }

    /// Returns whether the variable is new.
    #[inline]
    pub fn insert(&mut self, variable: usize) -> bool {
        let new = !self.contains(variable);
        if self.words.len() <= variable / 64 {
            self.words.resize(variable / 64 + 1, 0);
        }
        self.words[variable / 64] |= 1 << (variable % 64);
        new
    }

    #[inline]
    pub fn remove(&mut self, variable: usize) {
        if let Some(word) = self.words.get_mut(variable / 64) {
            *word &= !(1 << (variable % 64));
            self.trim();
        }
    }

    #[inline]
    pub fn with(&self, variable: usize) -> Self {
        let mut set = self.clone();
        set.insert(variable);
        set
    }

    #[inline]
    pub fn without(&self, variable: usize) -> Self {
        let mut set = self.clone();
        set.remove(variable);
        set
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// The members in increasing order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> + Clone + '_ {
        let words = self.words.iter().enumerate();
        words.flat_map(|(index, &word)| bits(word).map(move |bit| index * 64 + bit))
    }

    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.words.len() <= other.words.len()
            && self.words.iter().zip(&other.words).all(|(a, b)| a & !b == 0)
    }

    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(a, b)| a & b != 0)
    }

    #[inline]
    pub fn add_all(&mut self, other: &Self) {
        if self.words.len() < other.words.len() {
            self.words.resize(other.words.len(), 0);
        }
        self.words.iter_mut().zip(&other.words).for_each(|(a, b)| *a |= b);
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let mut set = self.clone();
        set.add_all(other);
        set
    }

    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & b)
    }

    #[inline]
    pub fn difference(&self, other: &Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    /// Every subset, the empty set and the whole included.
    pub fn subsets(&self) -> impl Iterator<Item = Self> + '_ {
        itertools::Itertools::powerset(self.iter()).map(Self::from_iter)
    }

    #[inline]
    fn combine(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let mut set = self.clone();
        set.words.iter_mut().enumerate().for_each(|(i, a)| *a = operation(*a, other.word(i)));
        set.trim();
        set
    }

    #[inline]
    fn trim(&mut self) {
        while self.words.last() == Some(&0) {
            self.words.pop();
        }
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            bit
        })
    })
}

impl FromIterator<usize> for VarSet {
    fn from_iter<I: IntoIterator<Item = usize>>(variables: I) -> Self {
        let mut set = Self::new();
        for variable in variables {
            set.insert(variable);
        }
        set
    }
}

/// Smaller sets first, then by their members.
impl Ord for VarSet {
    fn cmp(&self, other: &Self) -> Ordering {
        self.len().cmp(&other.len()).then_with(|| self.iter().cmp(other.iter()))
    }
}

impl PartialOrd for VarSet {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl std::fmt::Debug for VarSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
