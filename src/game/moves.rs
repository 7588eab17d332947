//! The moves from one position.

use super::{Budget, Game, Int, Side};

/// One move: the parts that it leaves, and the points that it scores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move<P> {
    /// One position, or the parts of a split.
    pub to: Vec<P>,
    /// What the mover gains.
    pub points: Int,
}

impl<P> Move<P> {
    /// A move to one position.
    pub fn to(position: P) -> Self {
        Self::split([position])
    }

    /// A move that leaves several parts, or none.
    pub fn split(parts: impl IntoIterator<Item = P>) -> Self {
        Self { to: parts.into_iter().collect(), points: Int::ZERO }
    }

    /// As [`Moves::side`].
    pub(crate) fn side(&self) -> Side {
        if self.points.bits() == 0 { Side::Left } else { Side::Right }
    }
}

/// The list that [`Game::moves`](super::Game::moves) fills. It is flat, so a move costs no allocation.
#[derive(Clone, Debug)]
pub struct Moves<P> {
    parts: Vec<P>,
    /// Where each move's parts end. Empty while every move has exactly one part.
    ends: Vec<usize>,
    /// Each move's points, as far as the last move that scores.
    points: Vec<Int>,
    most: usize,
}

impl<P> Default for Moves<P> {
    fn default() -> Self {
        Self::at_most(usize::MAX)
    }
}

impl<P> Moves<P> {
    /// A list for a caller who needs no more than the first `most` moves.
    pub(crate) fn at_most(most: usize) -> Self {
        Self { parts: Vec::new(), ends: Vec::new(), points: Vec::new(), most }
    }

    /// The moves of a position, unless they are more than `most` or slow to list.
    pub(crate) fn quickly(
        game: &dyn Game<Position = P>,
        from: &P,
        most: usize,
        budget: &Budget,
    ) -> Option<Self>
    where
        P: Clone + Ord + std::hash::Hash + std::fmt::Debug,
    {
        // About a fifth of a second of the interpreter.
        const CHECKS: u64 = 4000;
        let mut moves = Self::at_most(most + 1);
        match game.moves(from, &mut moves, &budget.clone().with_checks(CHECKS)) {
            Err(error) if error.is_limit() => None,
            // A fault in the rules is for the search to report.
            Err(_) => Some(Self::at_most(most)),
            Ok(()) => Some(moves).filter(|moves| moves.len() <= most),
        }
    }

    /// Adds a move to one position.
    #[inline]
    pub fn push(&mut self, to: P) {
        self.parts.push(to);
        if !self.ends.is_empty() {
            self.ends.push(self.parts.len());
        }
    }

    /// Adds a move that leaves several independent parts, or none.
    pub fn split(&mut self, parts: impl IntoIterator<Item = P>) {
        if self.ends.is_empty() {
            self.ends.extend(1..=self.parts.len());
        }
        self.parts.extend(parts);
        self.ends.push(self.parts.len());
    }

    /// Adds a move that leaves these parts and scores `points` for the mover.
    pub fn gain(&mut self, points: impl Into<Int>, parts: impl IntoIterator<Item = P>) {
        self.points.resize(self.len(), Int::ZERO);
        self.points.push(points.into());
        self.split(parts);
    }

    /// Adds a move that only one player has, under [`Convention::sided`](super::Convention::sided). Such a
    /// game has no score, so a point marks the moves that are Right's.
    pub(crate) fn of(&mut self, side: Side, parts: impl IntoIterator<Item = P>) {
        if side == Side::Left { self.split(parts) } else { self.gain(1, parts) }
    }

    /// Whose the move with this index is, in such a game.
    #[inline]
    pub(crate) fn side(&self, index: usize) -> Side {
        if self.points(index).bits() == 0 { Side::Left } else { Side::Right }
    }

    /// How many more moves the caller needs.
    pub(crate) fn room(&self) -> usize {
        self.most.saturating_sub(self.len())
    }

    /// Whether the caller has all the moves that it needs.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.len() >= self.most
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        if self.ends.is_empty() { self.parts.len() } else { self.ends.len() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub(crate) fn clear(&mut self) {
        self.parts.clear();
        self.ends.clear();
        self.points.clear();
    }

    /// The parts that the move with this index leaves.
    #[inline]
    pub(crate) fn parts(&self, index: usize) -> &[P] {
        if self.ends.is_empty() {
            return &self.parts[index..=index];
        }
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.parts[start..self.ends[index]]
    }

    /// The points that the move with this index scores.
    pub(crate) fn points(&self, index: usize) -> &Int {
        static NONE: Int = Int::ZERO;
        self.points.get(index).unwrap_or(&NONE)
    }

    /// The parts of all the moves, end to end.
    pub(crate) fn all_parts(&self) -> &[P] {
        &self.parts
    }

    /// Whether each move leaves exactly one part, so that `all_parts` lists the moves.
    pub(crate) fn are_single(&self) -> bool {
        self.ends.iter().zip(1..).all(|(&end, single)| end == single)
    }

    /// The parts that each move leaves.
    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &[P]> {
        (0..self.len()).map(|index| self.parts(index))
    }

    /// Makes `into` the same moves, with each part replaced by its image.
    pub(crate) fn map_into<Q, E>(
        &self,
        into: &mut Moves<Q>,
        mut image: impl FnMut(&P) -> Result<Q, E>,
    ) -> Result<(), E> {
        into.parts.clear();
        for part in &self.parts {
            into.parts.push(image(part)?);
        }
        into.ends.clone_from(&self.ends);
        into.points.clone_from(&self.points);
        Ok(())
    }
}

impl<P: Clone + Ord + std::hash::Hash> Moves<P> {
    /// Each move once, in order. The same parts in another order are the same move.
    pub(crate) fn distinct(&self) -> Vec<Move<P>> {
        let mut seen = hashbrown::HashSet::new();
        (0..self.len())
            .filter(|&index| {
                let mut parts: smallvec::SmallVec<[&P; 2]> = self.parts(index).iter().collect();
                parts.sort_unstable();
                seen.insert((parts, self.points(index)))
            })
            .map(|index| Move { to: self.parts(index).to_vec(), points: self.points(index).clone() })
            .collect()
    }
}

impl<P> Extend<P> for Moves<P> {
    fn extend<I: IntoIterator<Item = P>>(&mut self, positions: I) {
        for position in positions {
            if self.is_full() {
                break;
            }
            self.push(position);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_plain_moves_splits_and_points_apart() {
        let mut moves = Moves::default();
        moves.split([]);
        moves.push(4);
        moves.split([1, 2]);
        moves.split([2, 1]);
        moves.gain(7, [4]);
        moves.push(4);
        assert_eq!(moves.iter().collect::<Vec<_>>(), [&[][..], &[4], &[1, 2], &[2, 1], &[4], &[4]]);
        let scoring = Move { to: vec![4], points: 7.into() };
        assert_eq!(moves.distinct(), [Move::split([]), Move::to(4), Move::split([1, 2]), scoring]);
    }
}
