//! The regression of a child on all the parents that a node of the tree still allows.

use super::pair::Pair;
use nalgebra::DMatrix;

/// Rows are padded to whole vectors of this many numbers.
const LANES: usize = 4;

/// The inverse of the correlations of the child, the included parents and the undecided ones. Only
/// the entries of the child and the undecided are held, and including one changes none of them.
#[derive(Default)]
pub struct Precision {
    /// The undecided.
    pub members: Vec<u8>,
    /// The child's own entry: one over the share of its variance that all the parents leave.
    pub fit: f64,
    /// By member: what `fit` would lose without it.
    pub drops: Vec<f64>,
    diagonal: Vec<f64>,
    with_child: Vec<f64>,
    /// Row by row, each of `stride` vectors. It may be longer than is in use.
    matrix: Vec<[f64; LANES]>,
    stride: usize,
}

impl Precision {
    /// The inverse has the undecided first, and the child last.
    pub fn new(inverse: &DMatrix<f64>, undecided: usize) -> Self {
        let (child, stride) = (inverse.nrows() - 1, undecided.div_ceil(LANES));
        let mut matrix = vec![[0.0; LANES]; undecided * stride];
        for (a, row) in matrix.chunks_mut(stride.max(1)).enumerate() {
            (0..undecided).for_each(|b| row.as_flattened_mut()[b] = inverse[(a, b)]);
        }
        let each = |entry: &dyn Fn(usize) -> f64| (0..undecided).map(entry).collect();
        Self {
            members: (0..undecided as u8).collect(),
            fit: inverse[(child, child)],
            drops: each(&|a| inverse[(a, child)].powi(2) / inverse[(a, a)]),
            diagonal: each(&|a| inverse[(a, a)]),
            with_child: each(&|a| inverse[(a, child)]),
            matrix,
            stride,
        }
    }

    /// By member: what all the other parents leave of it and the child.
    #[inline(always)]
    pub fn pairs(&self) -> impl Iterator<Item = Pair> {
        let fit = self.fit;
        self.diagonal.iter().zip(&self.with_child).map(move |(&own, &with_child)| {
            let adjugate = Pair { parent: fit, both: -with_child, child: own };
            adjugate.times(adjugate.determinant().recip())
        })
    }

    /// Excludes the member at this place, with the help of a spare.
    #[inline(always)]
    pub fn remove(&mut self, place: usize, spare: &mut Self) {
        self.decide(place);
        spare.exclude(self);
        spare.exclude_from_matrix(self);
        std::mem::swap(self, spare);
    }

    /// Takes the member at this place out of the undecided, as an included parent.
    #[inline(always)]
    pub fn decide(&mut self, place: usize) -> usize {
        let (last, width) = (self.members.len() - 1, LANES * self.stride);
        if place != last {
            let (rows, last_row) = self.matrix.split_at_mut(last * self.stride);
            let row = &mut rows[place * self.stride..][..self.stride];
            row.swap_with_slice(&mut last_row[..self.stride]);
            let rows = self.matrix.as_flattened_mut().chunks_exact_mut(width);
            rows.take(last + 1).for_each(|row| row.swap(place, last));
            self.diagonal.swap(place, last);
            self.with_child.swap(place, last);
        }
        self.drops.swap_remove(place);
        self.members.swap_remove(place).into()
    }

    /// Becomes `other` with the parent that it last decided excluded, all but the matrix.
    #[inline(always)]
    pub fn exclude(&mut self, other: &Self) {
        let count = other.members.len();
        let row = &other.matrix[count * other.stride..].as_flattened()[..count];
        let inverse = other.diagonal[count].recip();
        let slope = other.with_child[count] * inverse;
        self.fit = other.fit - slope * other.with_child[count];
        self.members.clone_from(&other.members);
        self.diagonal.clear();
        self.diagonal.extend(other.diagonal.iter().zip(row).map(|(d, r)| d - r * inverse * r));
        self.with_child.clear();
        self.with_child.extend(other.with_child.iter().zip(row).map(|(c, r)| c - slope * r));
        self.drops.clear();
        self.drops.extend(self.with_child.iter().zip(&self.diagonal).map(|(c, d)| c * c / d));
    }

    /// The rest of [`Self::exclude`], which only a node that branches needs.
    #[inline(always)]
    pub fn exclude_from_matrix(&mut self, other: &Self) {
        let count = self.members.len();
        self.stride = count.div_ceil(LANES);
        if self.matrix.len() < count * self.stride {
            self.matrix.resize(count * self.stride, [0.0; LANES]);
        }
        let pivot = &other.matrix[count * other.stride..][..self.stride];
        let inverse = other.diagonal[count].recip();
        let rows = self.matrix.chunks_exact_mut(self.stride);
        let rows = rows.zip(other.matrix.chunks_exact(other.stride));
        for ((row, old), entry) in rows.zip(&pivot.as_flattened()[..count]) {
            let factor = entry * inverse;
            for ((new, old), pivot) in row.iter_mut().zip(old).zip(pivot) {
                *new = std::array::from_fn(|lane| old[lane] - factor * pivot[lane]);
            }
        }
    }
}
