//! The step of the induction: the values that the moves give, if the options have the guessed ones.

use itertools::Itertools;

use super::encoding::Aim;
use super::model::ENDLESS;
use super::{Compiler, Encoding, Fold, PARTS, VALUE, least, termination};
use crate::game::{Budget, Error, Int, Quantity, Result};
use crate::linear::{Cond, Term};
use crate::prove::automata::{Automaton, Track};

/// The values of a game at every position of its domain that is in a region. Only the kernel makes one.
#[derive(Clone, Debug)]
pub(crate) struct Proof {
    quantity: Quantity,
    values: Automaton,
    draws: Automaton,
    region: Cond,
    rank: Option<Term>,
    pub(super) folds: Vec<Fold>,
}

pub(crate) enum Verdict {
    Proved(Box<Proof>),
    /// The least position whose guessed value does not follow from those of its options.
    FailsAt(Vec<Int>),
}

impl Proof {
    pub(crate) fn quantity(&self) -> Quantity {
        self.quantity
    }

    /// The losses, or the positions together with their Grundy values.
    pub(crate) fn values(&self) -> &Automaton {
        &self.values
    }

    /// The positions from which neither player can force a win.
    pub(crate) fn draws(&self) -> &Automaton {
        &self.draws
    }

    /// Where the values are known. No move leaves it.
    pub(crate) fn region(&self) -> &Cond {
        &self.region
    }

    /// Whether the values are those of the whole domain.
    pub(crate) fn is_whole(&self) -> bool {
        self.region == Cond::Const(true)
    }

    /// If play may go on for ever: what the winner lowers with every reply.
    pub(crate) fn rank(&self) -> Option<&Term> {
        self.rank.as_ref()
    }

    /// The ways in which the values repeat beyond the region.
    pub(crate) fn folds(&self) -> &[Fold] {
        &self.folds
    }
}

impl Encoding {
    /// Proves a guess, or finds where it fails. A guess of outcomes is the set of losses; one of Grundy
    /// values also reads [`VALUE`]. What it says outside the domain is ignored.
    pub(crate) fn check(&self, guess: &Automaton, quantity: Quantity, budget: &Budget) -> Result<Verdict> {
        self.check_within(&Cond::Const(true), guess, quantity, budget)
    }

    /// Proves the values of the positions whose fields add up to at most `sum`, given a guess that is right
    /// below that. It is `None` if the guess is not, or if a move raises the sum.
    pub(crate) fn check_up_to(
        &self,
        sum: &Int,
        guess: &Automaton,
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Option<Proof>> {
        let compiler = &mut Compiler::new(self.numeration(), budget);
        let total: Term = (0..self.width).map(Term::var).sum();
        if self.has_move_with(|part| Cond::less(&total, &termination::after(&total, part)), compiler)? {
            return Ok(None);
        }
        let region = Cond::at_most(&total, &sum.clone().into());
        let at = compiler.restrict(&self.domain, &region)?;
        let mended = self.implied(&guess.and(&self.domain, budget)?, quantity, &at, budget)?;
        Ok(match self.check_within(&region, &mended, quantity, budget)? {
            Verdict::Proved(proof) => Some(*proof),
            Verdict::FailsAt(_) => None,
        })
    }

    /// As [`Self::check`], in a region that the caller has shown no move to leave.
    pub(super) fn check_within(
        &self,
        region: &Cond,
        guess: &Automaton,
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Verdict> {
        let at = Compiler::new(self.numeration(), budget).restrict(&self.domain, region)?;
        let values = guess.and(&at, budget)?;
        let implied = self.implied(&values, quantity, &at, budget)?;
        if implied != values {
            let wrong = least(&implied.differences(&values, budget)?, self.width, budget)?;
            return wrong
                .map(Verdict::FailsAt)
                .ok_or_else(|| Error::undefined("a guess reads other numbers than its game has"));
        }
        let (rank, draws) = if self.always_ends {
            (None, Automaton::nothing(self.numeration()))
        } else {
            let rank = termination::rank(self, &values, budget)?.ok_or_else(|| Error::undefined(ENDLESS))?;
            (Some(rank), self.not_won(&values, &at, budget)?.minus(&values, budget)?)
        };
        let proof = Proof { quantity, values, draws, region: region.clone(), rank, folds: Vec::new() };
        Ok(Verdict::Proved(Box::new(proof)))
    }

    /// The values at some positions of the domain, if their options have the given ones.
    pub(crate) fn implied(
        &self,
        values: &Automaton,
        quantity: Quantity,
        at: &Automaton,
        budget: &Budget,
    ) -> Result<Automaton> {
        let is_known = |track: &Track| {
            self.domain.tracks().contains(track) || (*track == VALUE && quantity == Quantity::Grundy)
        };
        match quantity {
            _ if !values.tracks().iter().all(is_known) => {
                Err(Error::undefined("a guess reads a number that is no field"))
            }
            Quantity::Outcome => self.losses(values, at, budget),
            Quantity::Grundy if self.is_normal && self.always_ends => self.least_excluded(values, at, budget),
            _ => Err(Error::undefined(format!("no proof covers this game's {}", quantity.noun()))),
        }
    }

    /// The positions from which every move loses.
    ///
    /// The true losses are the least set that gives itself here. If play ends, it is the only one, and a
    /// move that does not win loses.
    fn losses(&self, losses: &Automaton, at: &Automaton, budget: &Budget) -> Result<Automaton> {
        if self.always_ends {
            return self.not_won(losses, at, budget);
        }
        let not_won = self.not_won(losses, &self.domain, budget)?;
        self.lacking(Aim::Into(&not_won), &not_won.and(at, budget)?, budget)
    }

    /// The positions from which no move wins.
    fn not_won(&self, losses: &Automaton, at: &Automaton, budget: &Budget) -> Result<Automaton> {
        let open = self.lacking(Aim::Exit { wins: true }, &at.minus(&self.won, budget)?, budget)?;
        self.lacking(Aim::Into(losses), &open, budget)
    }

    /// Each position with the least value that none of its options has.
    fn least_excluded(&self, values: &Automaton, at: &Automaton, budget: &Budget) -> Result<Automaton> {
        let mut missing = at.widened(&[VALUE], budget)?.into_owned();
        for relation in self.relations(budget)? {
            let options = values_of(relation.moves.and(at, budget)?, &relation.parts, values, budget)?;
            missing = missing.minus(&options, budget)?;
        }
        let (compiler, smaller) = (&mut Compiler::new(self.numeration(), budget), VALUE + 1);
        let below = compiler.restrict(
            &with_value_on(&missing, smaller, budget)?,
            &Cond::less(&Term::var(smaller), &Term::var(VALUE)),
        )?;
        missing.minus(&below.exists(&[smaller], budget)?, budget)
    }
}

/// Replaces the parts of some moves by the XOR of their Grundy values, on [`VALUE`].
pub(crate) fn values_of(
    mut moves: Automaton,
    parts: &[Vec<Track>],
    values: &Automaton,
    budget: &Budget,
) -> Result<Automaton> {
    let (numeration, earlier, own) = (moves.numeration(), VALUE + 1, VALUE + 2);
    if parts.is_empty() {
        return moves.and(&Automaton::point(numeration, &[VALUE], &[Int::ZERO], budget)?, budget);
    }
    for (index, part) in parts.iter().enumerate() {
        let mut valued = values.renamed(|track| if track == VALUE { VALUE } else { part[track] }, budget)?;
        if index > 0 {
            moves = with_value_on(&moves, earlier, budget)?;
            let xor = Automaton::xor(numeration, &[VALUE, earlier, own], budget)?;
            valued = with_value_on(&valued, own, budget)?.and(&xor, budget)?.exists(&[own], budget)?;
        }
        let hidden = part.iter().copied().filter(|&track| track >= PARTS).chain([earlier]).collect_vec();
        moves = moves.and(&valued, budget)?.exists(&hidden, budget)?;
    }
    Ok(moves)
}

fn with_value_on(set: &Automaton, new: Track, budget: &Budget) -> Result<Automaton> {
    set.renamed(|track| if track == VALUE { new } else { track }, budget)
}
