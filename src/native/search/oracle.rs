//! The search as an oracle. A move is shown to be best by one question, which costs less than its value.

use std::sync::PoisonError;

use super::session::Session;
use super::{Halt, Searcher, settle};
use crate::game::{
    Answer, BestMove, Budget, Game, Int, Move, Moves, Oracle, Position, Quantity, Result, Value,
};

impl Searcher {
    /// `None` if the search declines, now or before.
    fn ask<T>(
        &self,
        budget: &Budget,
        ask: impl FnOnce(&mut Session) -> Result<T, Halt>,
    ) -> Result<Option<T>> {
        let mut held = self.session.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(session) = &mut *held else { return Ok(None) };
        let reply = settle(ask(session))?.inspect_err(|refusal| {
            budget.reason(format_args!("plain search takes over: {refusal}"));
            *held = None;
        });
        Ok(reply.ok())
    }

    /// A Grundy value as the search takes it, if that is what the search is about.
    fn searchable(&self, grundy: &Int) -> Option<i64> {
        i64::try_from(grundy).ok().filter(|_| matches!(Self::scale(&self.rules, self.quantity), Ok(None)))
    }
}

impl Session {
    /// The first `most` distinct moves that pass a test, in the order of the rules.
    fn moves_where(
        &mut self,
        from: &Position,
        most: usize,
        budget: &Budget,
        passes: impl Fn(&mut Self, &Move<Position>) -> Result<bool, Halt>,
    ) -> Result<Vec<Move<Position>>, Halt> {
        let (mut moves, mut found) = (Moves::default(), Vec::new());
        self.code.rules.moves(from, &mut moves, budget)?;
        for candidate in moves.distinct() {
            if found.len() < most && passes(self, &candidate)? {
                found.push(candidate);
            }
        }
        Ok(found)
    }

    fn moves_keeping(
        &mut self,
        from: &Position,
        score: &Int,
        most: usize,
        budget: &Budget,
    ) -> Result<Vec<Move<Position>>, Halt> {
        self.moves_where(from, most, budget, |this, tried| {
            // No move brings more than the score, so one that leaves this little brings just that.
            this.is_below(
                &tried.to[0],
                i64::try_from(&tried.points - score + 1).map_err(|_| Halt::Narrow)?,
                budget,
            )
        })
    }

    /// The score, with the totals of play in which each side makes its first best move.
    fn score_in_full(
        &mut self,
        at: &Position,
        answer: &mut Answer,
        with_moves: bool,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let score = self.value(at, Quantity::Score, budget)?.into_int().unwrap_or_default();
        if with_moves {
            let best = self.moves_keeping(at, &score, Answer::<()>::MOST_MOVES + 1, budget)?;
            answer.list(best.into_iter().map(|found| BestMove::new(0, found.to)).collect());
        }
        let (mut now, mut lead, mut totals) = (at.clone(), score.clone(), [Int::ZERO, Int::ZERO]);
        for seat in [0, 1].into_iter().cycle() {
            let Some(mut best) = self.moves_keeping(&now, &lead, 1, budget)?.pop() else { break };
            (now, lead) = (best.to.swap_remove(0), &best.points - lead);
            totals[seat] += best.points;
        }
        (answer.score, answer.totals) = (Some(score), Some(totals.into()));
        Ok(())
    }
}

impl Oracle for Searcher {
    fn method(&self) -> String {
        self.method.clone()
    }

    fn value(&self, at: &Position, quantity: Quantity, budget: &Budget) -> Result<Option<Value>> {
        if quantity != self.quantity && (quantity != Quantity::Outcome || self.quantity == Quantity::Score) {
            return Ok(None);
        }
        self.ask(budget, |session| session.value(at, quantity, budget))
    }

    fn has_grundy(&self, at: &Position, grundy: &Int, budget: &Budget) -> Result<Option<bool>> {
        let Some(grundy) = self.searchable(grundy) else { return Ok(None) };
        self.ask(budget, |session| session.have_grundy(std::slice::from_ref(at), grundy, budget))
    }

    fn moves_to(
        &self,
        from: &Position,
        grundy: &Int,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Move<Position>>>> {
        let Some(grundy) = self.searchable(grundy) else { return Ok(None) };
        self.ask(budget, |session| {
            session.moves_where(from, most, budget, |session, tried| {
                session.have_grundy(&tried.to, grundy, budget)
            })
        })
    }

    fn winning_moves(
        &self,
        from: &Position,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Move<Position>>>> {
        match Self::scale(&self.rules, self.quantity) {
            Ok(None) => self.moves_to(from, &Int::ZERO, most, budget),
            _ if self.quantity == Quantity::Score => Ok(None),
            _ => self.ask(budget, |session| {
                session.moves_where(from, most, budget, |session, tried| {
                    session.is_below(&tried.to[0], 0, budget)
                })
            }),
        }
    }

    fn answer(&self, parts: &[Position], with_moves: bool, budget: &Budget) -> Result<Option<Answer>> {
        let ([at], Quantity::Score) = (parts, self.quantity) else { return Ok(None) };
        let mut answer = Answer::by(self.method());
        Ok(self
            .ask(budget, |session| session.score_in_full(at, &mut answer, with_moves, budget))?
            .map(|()| answer))
    }
}
